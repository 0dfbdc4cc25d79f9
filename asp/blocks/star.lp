% Every link has the hub at one end.
#defined block/1. #defined next_to/2.

{ hub(Block) : block(Block) } = 1 :- block(_).
:- next_to(Block, Other), not hub(Block), not hub(Other).

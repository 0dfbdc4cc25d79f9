% A path: two blocks at the ends have one neighbor, and the others two.
#defined block/1. #defined next_to/2.

{ end(Block) : block(Block) } = 2 :- block(_).
:- end(Block), not { next_to(Block, Other) } = 1.
:- block(Block), not end(Block), not { next_to(Block, Other) } = 2.

% Every block has two neighbors.
#defined block/1. #defined next_to/2.

:- block(Block), not { next_to(Block, Other) } = 2.

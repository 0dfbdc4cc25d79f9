% A tree: every block but the first has one parent, and those are all the links. The root is named afterwards.
#defined block/1. #defined next_to/2.

{ parent(Block, Other) : next_to(Block, Other) } = 1 :- block(Block), Block > 0.
:- next_to(Block, Other), not parent(Block, Other), not parent(Other, Block).
:- parent(Block, Other), parent(Other, Block).

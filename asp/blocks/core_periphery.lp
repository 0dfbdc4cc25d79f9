% The core blocks are linked to themselves and to each other. A block of the periphery is linked to the core alone.
#defined block/1. #defined link/2. #defined next_to/2.

core(Block) :- link(Block, Block).
has_periphery :- block(Block), not core(Block).
:- block(_), not has_periphery.
:- core(Block), core(Other), Block < Other, not link(Block, Other).
:- next_to(Block, Other), not core(Block), not core(Other).

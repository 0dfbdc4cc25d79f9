% The graph between the blocks, with the most gain. A file beside this one gives it its shape.
% block(Block).   gain(Block, Other, Gain) for Block <= Other: how much better the model fits if the two are linked.
#defined block/1. #defined gain/3.

{ link(Block, Other) } :- gain(Block, Other, _).
next_to(Block, Other) :- link(Block, Other), Block < Other.
next_to(Other, Block) :- link(Block, Other), Block < Other.

% Every shape is in one piece.
reached(0) :- block(0).
reached(Other) :- reached(Block), next_to(Block, Other).
:- block(Block), not reached(Block).

#minimize { 0 }.
#maximize { Gain, Block, Other : link(Block, Other), gain(Block, Other, Gain) }.
% Links are tried in the order of their gains, so the first answer is the greedy one.
#heuristic link(Block, Other) : gain(Block, Other, Gain). [Gain / 4 + 30000, true]

#show link/2.

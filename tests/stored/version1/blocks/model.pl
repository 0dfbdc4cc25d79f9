% Split the graph into 2 blocks, each of nodes with like ties.
% The core is 1. Of the periphery, 2 is tied to 1.
% 1: Milan, Florence, Rome. The mean tie is 1 inside, 0.78 to 2.
% 2: Como, Turin, Pisa, Siena, Naples and 1 more. The mean tie is 0 inside, 0.78 to 1.

cellogic_model(blocks, 1).
blocks(core_periphery, [link('1', '1'), link('1', '2')], 0.08641975308641975, []).
graph(edges, []).
cluster('1', '#5B9BD5', [1.0, 0.7777777777777778], ['Milan', 'Florence', 'Rome']).
cluster('2', '#FFA53C', [0.7777777777777778, 0.0], ['Como', 'Turin', 'Pisa', 'Siena', 'Naples', 'Bari']).

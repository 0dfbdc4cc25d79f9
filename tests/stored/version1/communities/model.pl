% Split the graph into 2 communities, with few ties between them.
% yellow: Lemon, Mango, Raspberry, Coconut. 95% of their ties stay inside.
% purple: Chocolate, Pistachio, Hazelnut, Coffee. 96% of their ties stay inside.

cellogic_model(communities, 1).
graph(edges, []).
cluster(yellow, '#FFFF00', [31.166666666666668, 1.1875], ['Lemon', 'Mango', 'Raspberry', 'Coconut']).
cluster(purple, '#A97BDB', [1.1875, 37.833333333333336], ['Chocolate', 'Pistachio', 'Hazelnut', 'Coffee']).

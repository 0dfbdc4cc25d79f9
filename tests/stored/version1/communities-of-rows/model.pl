% Split the graph into 2 communities, with few ties between them.
% yellow: rows 2, 4, 6, 9, 10 and 1 more. 100% of their ties stay inside.
% green: rows 3, 5, 7, 8, 11 and 1 more. 100% of their ties stay inside.

cellogic_model(communities, 1).
graph(neighbors, []).
cluster(yellow, '#FFFF00', [0.1989640343450888, 0.0], ['2', '4', '6', '9', '10', '12']).
cluster(green, '#70C070', [0.0, 0.22283401784786744], ['3', '5', '7', '8', '11', '13']).
quantity('Degrees', number, 0.0, 0.0, 23.666666666666668, 6.315765107165472).
quantity('Cones', number, 0.0, 0.0, 140.58333333333334, 82.87788037561987).
gaps([]).
points([[-0.95, -0.96], [0.95, 0.96]], [0, 1]).

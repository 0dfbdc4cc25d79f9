% Cluster 1 is the rows of recipes where Sugar is less than 20 and Fat is less than 13.
% Cluster 2 is the rows of recipes where Sugar is at least 20.
% Cluster 3 is the rows of recipes where Fat is at least 13.

cellogic_model(patterns, 1).
relation(recipes, table(recipes, header, [column('Flavor', text), column('Sugar', integer), column('Fat', number)])).
cluster('1', '#5B9BD5', [value('Sugar', less_than(20)), value('Fat', less_than(13))]).
cluster('2', '#FFA53C', [value('Sugar', at_least(20))]).
cluster('3', '#70C070', [value('Fat', at_least(13))]).

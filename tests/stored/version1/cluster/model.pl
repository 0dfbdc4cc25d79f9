% Put each row in the nearest of 2 clusters, by a distance learned on Degrees, Cones. Roughly:
% yellow: the rows of days where Cones is at most 100 (100% of its rows do, and 100% of those are in it).
% green: the rows of days where Cones is at least 100 (100% of its rows do, and 100% of those are in it).

cellogic_model(cluster, 1).
table(days, header, [column('Degrees', integer), column('Cones', integer)]).
cluster(yellow, '#FFFF00').
cluster(green, '#70C070').
description(yellow, 1.0, 1.0, [relation(days, table(days, header, [column('Degrees', integer), column('Cones', integer)])), output(days, ['Degrees', 'Cones']), query(days, [[value('Cones', at_most(100))]], [])]).
description(green, 1.0, 1.0, [relation(days, table(days, header, [column('Degrees', integer), column('Cones', integer)])), output(days, ['Degrees', 'Cones']), query(days, [[value('Cones', at_least(100))]], [])]).
quantity('Degrees', number, 0.0, 0.0, 23.666666666666668, 6.315765107165472).
quantity('Cones', number, 0.0, 0.0, 140.58333333333334, 82.87788037561987).
gaps([]).
mixture([[3.168726187149203, -2.1893636337499554], [0.0, 4.240192924049023]], [[-3.0103014911299133, -2.0087880170395027], [3.010301491129912, 2.0087880170395023]], [0.4999999999999999, 0.4999999999999999]).

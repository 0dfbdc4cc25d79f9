% A row is an outlier if it has at most 4 normal rows within 1.72 standard deviations in Km and Litres together (as far as 89 in Km or 9.99 in Litres alone).
% Every normal row has at least 9, and every red row has none.

cellogic_model(outliers, 1).
relation(trips, table(trips, header, [column('Km', integer), column('Litres', number), column('Tubs', integer)])).
neighbors(0, 9).
examples([5, 15], 0).
subspace([scale('Km', number, 109.75, 51.71738102417793), scale('Litres', number, 12.607142857142858, 5.809655053162339)], 1.72, 0.5, [[-1.5, -1.5, -1.0, -0.5, 0.0, 0.0, 0.5, 0.5, 1.0, 1.5], [-2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 0.0, 0.5, 1.0, 1.5]], [1, 3, 3, 5, 3, 1, 1, 3, 4, 4]).

% No two values of a cluster are too far apart. An order encoding grounds to clusters * (rows + values) rules.
% rank(Hint, Row, Rank): the place of the row's value among the column's.   too_far(Hint, Rank, Higher): the first that is.
#defined assigned/2. #defined rank/3. #defined too_far/3.

has(Hint, Cluster, Rank) :- assigned(Row, Cluster), rank(Hint, Row, Rank).
reaches(Hint, Cluster, Rank) :- has(Hint, Cluster, Rank).
reaches(Hint, Cluster, Rank - 1) :- reaches(Hint, Cluster, Rank), Rank > 0.
:- has(Hint, Cluster, Rank), too_far(Hint, Rank, Higher), reaches(Hint, Cluster, Higher).

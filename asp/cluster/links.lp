% Two rows are in one cluster, or are not.
#defined assigned/2. #defined must_link/2. #defined cannot_link/2.

:- must_link(Row, Other), assigned(Row, Cluster), not assigned(Other, Cluster).
:- cannot_link(Row, Other), assigned(Row, Cluster), assigned(Other, Cluster).

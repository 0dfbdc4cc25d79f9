% A value's share of a cluster stays within bounds. Each bound is a sum over the cluster's rows that must not be
% negative: weight(Bound, Row, Weight), with surplus(Bound, Cluster, Sum) for the rows that are settled.
#defined assigned/2. #defined weight/3. #defined surplus/3.

:- surplus(Bound, Cluster, Sum), #sum { Weight, Row : assigned(Row, Cluster), weight(Bound, Row, Weight) } < -Sum.

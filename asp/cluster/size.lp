% Every cluster has from Min to Max rows.
#defined assigned/2. #defined settled/2. #defined size/2.

:- size(Min, Max), settled(Cluster, Count), not Min - Count <= #count { Row : assigned(Row, Cluster) } <= Max - Count.

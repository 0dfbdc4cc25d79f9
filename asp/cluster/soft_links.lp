% Soft links: those that are broken hold no more belief than the threshold leaves. Goes with cluster/assignment.
% together(Link, Row, Row, Belief) and apart(Link, Row, Row, Belief).   preferred(Row, Cluster): its cheapest.
#defined assigned/2. #defined together/4. #defined apart/4. #defined may_break/1. #defined preferred/2.

broken(Link, Belief) :- together(Link, Row, Other, Belief), assigned(Row, Cluster), not assigned(Other, Cluster).
broken(Link, Belief) :- apart(Link, Row, Other, Belief), assigned(Row, Cluster), assigned(Other, Cluster).
:- may_break(Most), #sum { Belief, Link : broken(Link, Belief) } > Most.

#heuristic assigned(Row, Cluster) : preferred(Row, Cluster). [1, true]

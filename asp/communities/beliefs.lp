% Soft links: those that are broken hold no more belief than the threshold leaves. Goes with cluster/assignment.
% together(Link, Node, Node, Belief) and apart(Link, Node, Node, Belief).   preferred(Node, Cluster): where it is now.
#defined assigned/2. #defined together/4. #defined apart/4. #defined may_break/1. #defined preferred/2.

broken(Link, Belief) :- together(Link, Node, Other, Belief), assigned(Node, Cluster), not assigned(Other, Cluster).
broken(Link, Belief) :- apart(Link, Node, Other, Belief), assigned(Node, Cluster), assigned(Other, Cluster).
:- may_break(Most), #sum { Belief, Link : broken(Link, Belief) } > Most.

#heuristic assigned(Node, Cluster) : preferred(Node, Cluster). [1, true]

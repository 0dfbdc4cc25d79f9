% Put each open row in one cluster, at the least cost. Rows that are settled already arrive as totals, in the hints' facts.
% option(Row, Cluster, Cost): where a row may go.   moved(Row, Cluster): that would be a move.
% settled(Cluster, Count): the rows that are in it already.
#defined option/3. #defined moved/2. #defined settled/2. #defined may_be_empty/0.

row(Row) :- option(Row, _, _).
{ assigned(Row, Cluster) : option(Row, Cluster, _) } = 1 :- row(Row).

% No cluster is empty, unless a model is applied to other rows.
:- settled(Cluster, 0), not assigned(_, Cluster), not may_be_empty.

% The fewest moves come before the cost.
#minimize { 0@2; 0@1 }.
#minimize { 1@2, Row : assigned(Row, Cluster), moved(Row, Cluster) }.
#minimize { Cost@1, Row : assigned(Row, Cluster), option(Row, Cluster, Cost) }.
#show assigned/2.

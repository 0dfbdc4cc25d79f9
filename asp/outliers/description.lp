% Choose the columns, the radius and the neighbor counts that set the red rows apart by the widest gap.
% A view is a subspace with a radius. Counts stop at `most`.
#const most = 50. #const subspaces = 1. #const budget = 0. #const column_price = 0.
#defined view/3.    % view(View, Subspace, Tightness): the radius could shrink less, the higher Tightness is
#defined width/2.   % width(Subspace, Columns)
#defined floor/2.   % floor(View, Count): more normal rows than the budget have at most Count neighbors
#defined normal/3.  % normal(View, Row, Count), for the rows below the floor
#defined step/2.    % step(Gap, Gain): what a gap is worth over one that is narrower by one
#defined red/1.
#defined red/3.     % red(View, Row, Count), unless Count reaches the floor

% Choose. many(K): every normal row that is kept has at least K neighbors in each chosen view.
1 { chosen(View) : view(View, _, _) } subspaces.
:- width(Subspace, _), 2 { chosen(View) : view(View, Subspace, _) }.
many(1).
{ many(K + 1) } :- many(K), K < most.

% Normal rows.
:- chosen(View), floor(View, Count), many(Count + 1).
aside(Row) :- chosen(View), normal(View, Row, Count), many(Count + 1).
:- #count { Row : aside(Row) } > budget.

% Red rows. reached(K): one of them has at least K neighbors in each chosen view.
at_most(Row, Count) :- chosen(View), red(View, Row, Count).
at_most(Row, Count + 1) :- at_most(Row, Count), Count < most.
reached(K) :- red(Row), K = 1..most, not at_most(Row, K - 1).
:- reached(K), not many(K + 1).

wide(K - Count) :- many(K), Count = 0..K - 1, not reached(Count + 1).
used(Subspace, Columns) :- chosen(View), view(View, Subspace, _), width(Subspace, Columns).

% Prefer the widest gap for the price of its columns, then few columns, few rows set aside, and a roomy radius.
#minimize { 0@Level : Level = 1..4 }.
#minimize { Gain@4, gap(Gap) : step(Gap, Gain), not wide(Gap) }.
#minimize { column_price * Columns@4, Subspace : used(Subspace, Columns) }.
#minimize { Columns@3, Subspace : used(Subspace, Columns) }.
#minimize { 1@2, Row : aside(Row) }.
#minimize { Tightness@1, View : chosen(View), view(View, _, Tightness) }.
#show chosen/1. #show many/1. #show reached/1. #show aside/1.

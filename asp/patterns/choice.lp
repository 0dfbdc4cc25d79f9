% Choose k patterns that cover enough rows, with little or no overlap, at the least cost.
% Rows that meet the same patterns are one cell. Costs come less a price for each row, which leaves the best choice as
% it is, and makes a poor pattern dear from the moment that it is chosen.
#const k = 2. #const spare = 0. #const overlap = 0.
#defined pattern/2.  % pattern(Pattern, Cost)
#defined cell/4.     % cell(Cell, Rows, CostIfLeftOut, CostIfShared)
#defined meets/2.    % meets(Cell, Pattern)

{ chosen(Pattern) : pattern(Pattern, _) } = k.

covered(Cell) :- chosen(Pattern), meets(Cell, Pattern).
:- #sum { Rows, Cell : cell(Cell, Rows, _, _), not covered(Cell) } > spare.

shared(Cell) :- cell(Cell, _, _, _), 2 { chosen(Pattern) : meets(Cell, Pattern) }.
:- shared(Cell), cell(Cell, Rows, _, _), Rows > overlap.
:- #sum { Rows, Cell : cell(Cell, Rows, _, _), Rows <= overlap, shared(Cell) } > overlap.
:- cell(Cell, Rows, _, _), Rows <= overlap, 3 { chosen(Pattern) : meets(Cell, Pattern) }.

#minimize { Cost, pattern(Pattern) : chosen(Pattern), pattern(Pattern, Cost) }.
#minimize { Cost, left_out(Cell) : cell(Cell, _, Cost, _), not covered(Cell) }.
#minimize { Cost, shared(Cell) : cell(Cell, Rows, _, Cost), Rows <= overlap, shared(Cell) }.
#show chosen/1.

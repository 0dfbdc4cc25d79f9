% Choose the clauses that cover most positives in the fewest literals or, with noise, give the shortest description.
% candidate(Clause, Size): Size counts the head too. greedy(Clause): it is in the program to beat.
% group(Group, Gain), covers(Clause, Group): examples that the same clauses cover, and its positives less its negatives.
#defined candidate/2. #defined greedy/1. #defined group/2. #defined covers/2.
#defined noisy/0. #defined max_clauses/1.

% Choose.
{ chosen(Clause) } :- candidate(Clause, _).
:- max_clauses(Most), #count { Clause : chosen(Clause) } > Most.
covered(Group) :- covers(Clause, Group), chosen(Clause).

% Prefer. With noise an error costs as much as a literal, and without, more than any number of them.
error_level(1) :- not noisy.
error_level(0) :- noisy.
#minimize { Gain@Level, group, Group : group(Group, Gain), Gain > 0, not covered(Group), error_level(Level) }.
#minimize { -Gain@Level, group, Group : group(Group, Gain), Gain < 0, covered(Group), error_level(Level) }.
#minimize { Size@0, clause, Clause : chosen(Clause), candidate(Clause, Size) }.

% The first answer is the greedy one, for when the search is cut short.
#heuristic chosen(Clause) : greedy(Clause). [2, true]
#heuristic chosen(Clause) : candidate(Clause, _), not greedy(Clause). [1, false]

#show chosen/1.

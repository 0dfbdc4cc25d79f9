% Which constraints of a bias does each candidate clause break? A model describes one candidate, as clause 0, in
% Popper's vocabulary, and each constraint has been given the head cellogic_broken(Line). Take the brave consequences.
#defined cellogic_candidate/1.      % Candidate
#defined cellogic_literal/6.        % Candidate, head or body, Predicate, Arity, Literal, Arguments as l(First, Rest)
#defined cellogic_variable/3.       % Candidate, Variable, Type
#defined cellogic_broken/1.

{ cellogic_picked(C) : cellogic_candidate(C) } 1.

cellogic_tuple(L, ()) :- cellogic_literal(_, _, _, _, _, L), L = nil.
cellogic_tuple(L, (A,)) :- cellogic_literal(_, _, _, _, _, L), L = l(A, nil).
cellogic_tuple(L, (A, B)) :- cellogic_literal(_, _, _, _, _, L), L = l(A, l(B, nil)).
cellogic_tuple(L, (A, B, C)) :- cellogic_literal(_, _, _, _, _, L), L = l(A, l(B, l(C, nil))).
cellogic_tuple(L, (A, B, C, D)) :- cellogic_literal(_, _, _, _, _, L), L = l(A, l(B, l(C, l(D, nil)))).
cellogic_tuple(L, (A, B, C, D, E)) :- cellogic_literal(_, _, _, _, _, L), L = l(A, l(B, l(C, l(D, l(E, nil))))).
cellogic_tuple(L, (A, B, C, D, E, F)) :-
    cellogic_literal(_, _, _, _, _, L), L = l(A, l(B, l(C, l(D, l(E, l(F, nil)))))).

clause(0) :- cellogic_picked(_).
head_literal(0, P, N, T) :- cellogic_picked(C), cellogic_literal(C, head, P, N, _, L), cellogic_tuple(L, T).
body_literal(0, P, N, T) :- cellogic_picked(C), cellogic_literal(C, body, P, N, _, L), cellogic_tuple(L, T).
clause_var(0, V) :- cellogic_picked(C), cellogic_variable(C, V, _).
var_type(0, V, T) :- cellogic_picked(C), cellogic_variable(C, V, T), T != any.
body_size(0, N) :- cellogic_picked(C), N = #count { I : cellogic_literal(C, body, _, _, I, _) }.

#show.
#show cellogic_breaks(C, Line) : cellogic_picked(C), cellogic_broken(Line).

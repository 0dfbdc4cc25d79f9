% Choose at most one formula for each vector, so that none depends on itself, and the most is explained most simply.
% formula(Formula, Target, Worth): a shorter formula is worth more.   reads(Formula, Vector).
#defined formula/3. #defined reads/2.

{ chosen(Formula) : formula(Formula, Target, _) } 1 :- formula(_, Target, _).

#edge (Vector, Target) : chosen(Formula), formula(Formula, Target, _), reads(Formula, Vector).

#maximize { Worth, Formula : chosen(Formula), formula(Formula, _, Worth) }.
#show chosen/1.

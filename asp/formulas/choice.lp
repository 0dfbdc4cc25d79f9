% Choose at most one formula for each target, so that none depends on itself, and the most is explained most simply.
% formula(Formula, Target, Worth): a simpler formula is worth more.
% writes(Formula, Lane), reads(Formula, Lane): a lane is a row or column, which several targets may share.
% A read of an earlier place, such as the last closing balance, closes no cycle and is not listed.
#defined formula/3. #defined writes/2. #defined reads/2.

% Choose.
{ chosen(Formula) : formula(Formula, Target, _) } 1 :- formula(_, Target, _).

% No cycle.
#edge (From, To) : chosen(Formula), reads(Formula, From), writes(Formula, To).

% Prefer. The heuristic makes the first answer the greedy one, for when the search is cut short.
#maximize { Worth, Formula : chosen(Formula), formula(Formula, _, Worth) }.
#heuristic chosen(Formula) : formula(Formula, _, Worth). [Worth, true]

#show chosen/1.

:- module(cellogic_select_learn,
          [ learn_selection/2,          % +Db, -Queries
            learn_selection/4,          % +Db, +Sketch, +Preferred, -Learned
            selected_rows/3             % +Db, +Queries, -Selected
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, memberchk/2, select/4]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/search', [improved/1, refuse/3]).
:- use_module(examples, [sketch_tasks/3]).
:- use_module(golem, [golem/3]).
:- use_module(problem, [problem_sample/2, with_problem/6]).
:- use_module(question, [most_telling_row/4, unsampled_twin/3]).
:- use_module(rules, [query_rows/3]).
:- use_module(spellings, [in_all_spellings/4]).

/** <module> Learn a query from wanted and unwanted rows

With the output of `cellogic facts` consulted:

```
?- learn_selection(user, Queries), print_selection(user, Queries), selected_rows(user, Queries, Rows).
```

rules.pl gives the grammar of a query.
*/

rival_margin(1.1).              % a rule that is a third as likely as the best is as good
most_rivals(3).

%!  learn_selection(+Db, -Queries) is det.
%
%   Learn from the facts wanted_row/2, unwanted_row/2 and colored_column/2 of Db.

learn_selection(Db, Queries) :-
    findall(colored(Table, Wanted, Unwanted),
            ( Db:sheet_table(Table, _, _),
              findall(Row, Db:wanted_row(Table, Row), Wanted),
              findall(Row, Db:unwanted_row(Table, Row), Unwanted),
              Wanted-Unwanted \== []-[] ),
            Sketch),
    findall(Table-Header, Db:colored_column(Table, Header), Preferred),
    learn_selection(Db, Sketch, Preferred, Learned),
    maplist(arg(1), Learned, Queries).

%!  learn_selection(+Db, +Sketch, +Preferred, -Learned) is det.
%
%   Sketch lists `colored(Table, WantedRows, UnwantedRows)`, and Preferred the
%   columns to try first, as `Table-Header`. Learned has a term
%   `learned(Query, Rivals, Question)` for each set of joined tables. Rivals
%   are other queries that are about as likely. Question is `none`, or
%   `ask(Row, Query)`: the row whose color would settle the most, and the best
%   query that disagrees on it.
%
%   @error bad_input, conflict or no_program, as refuse/3 throws them.

learn_selection(Db, Sketch, Preferred, Learned) :-
    sketch_tasks(Db, Sketch, Tasks),
    (   Tasks == []
    ->  refuse(bad_input, "No row is wanted. Color a row or two blue.", [])
    ;   learn_tasks(Tasks, Db, Preferred, [], Learned)
    ).

learn_tasks([], _, _, Learned, Learned).
learn_tasks([Task|Tasks], Db, Preferred, Done, Learned) :-
    Task = task(Table, Examples, _),
    with_problem(Db, Table, Examples, Preferred, Problem,
                 ( golem(Problem, report(Tasks, Done, Problem, Task), Ranked),
                   outcome(Ranked, Db, Problem, Task, Outcome) )),
    append(Done, [Outcome], More),
    learn_tasks(Tasks, Db, Preferred, More, Learned).

% An answer is whole only once the last task has a rule.
report([], Done, Problem, Task, Ranked) :-
    !,
    outcome(Ranked, _, Problem, Task, Outcome),
    append(Done, [Outcome], Learned),
    improved(Learned).
report(_, _, _, _, _).

outcome([], Db, _, task(Table, _-Unwanted, Shown), learned(query(Table, [[]], Shown), [], none)) :-
    (   Unwanted == []
    ->  true                            % the wanted rows share nothing that the others lack
    ;   once(Db:sheet_table(Table, Title, _)),
        refuse(no_program, "No rule selects the wanted rows of ~w and none of the others. Check their colors.", [Title])
    ).
outcome([Least-Best|Others], _, Problem, Task, learned(Query, Rivals, Question)) :-
    task_query(Problem, Task, Best, Query),
    rival_margin(Margin),
    most_rivals(Most),
    findall(Rival,
            ( (   limit(Most, ( member(Score-Rule, Others), Score - Least < Margin ))
              ;   limit(Most, unsampled_twin(Problem, Best, Rule))
              ),
              task_query(Problem, Task, Rule, Rival) ),
            Rivals),
    problem_sample(Problem, Sample),
    (   most_telling_row(Sample, [Least-Best|Others], Row, Dissenter)
    ->  task_query(Problem, Task, Dissenter, Other),
        Question = ask(Row, Other)
    ;   Question = none
    ).

task_query(Problem, task(Table, _, Shown), item(_, _, _, Alternatives), query(Table, Tidy, Shown)) :-
    in_all_spellings(Problem, Table, Alternatives, Widened),
    maplist(tidy, Widened, Tidy).

% A row has one parent, so conditions on the same parent go together. The row's own values come first.
tidy(Conditions, Tidy) :-
    foldl(add_condition, Conditions, [], Merged),
    findall(Condition, ( member(Own, [true, false]), member(Condition, Merged), own(Condition, Own) ), Tidy).

add_condition(some(Link, More), Conditions, Merged) :-
    Link = parent(_, _, _),
    select(some(Link, Inner), Conditions, some(Link, Both), Merged),
    !,
    append(Inner, More, Joined),
    tidy(Joined, Both).
add_condition(value(Header, Test), Conditions, Merged) :-
    member(Range, [both(Test, Other), both(Other, Test)]),
    Range = both(Lower, Upper),
    select(value(Header, Other), Conditions, value(Header, Range), Merged),
    memberchk(Lower, [at_least(_), more_than(_)]),
    memberchk(Upper, [at_most(_), less_than(_)]),
    !.
add_condition(Condition, Conditions, Longer) :- append(Conditions, [Condition], Longer).

own(Condition, Own) :-
    (   ( Condition = value(_, _) ; Condition = not(value(_, _)) ) -> Own = true ; Own = false ).

%!  selected_rows(+Db, +Queries, -Selected:list(pair)) is det.
%
%   Selected pairs each table that Queries select from with its rows, in order.

selected_rows(Db, Queries, Selected) :-
    maplist(query_rows(Db), Queries, Lists),
    append(Lists, Selected).

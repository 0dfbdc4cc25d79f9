:- module(cellogic_wrangle_learn,
          [ learn_wrangle/4             % +Table, +Clues, +Options, -Learned
          ]).
:- reexport(steps, [run_steps/3]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, numlist/3, selectchk/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/search', [improved/1, refuse/3, time_left/1]).
:- use_module(clues, [clue_fit/4, typed_columns/3]).
:- use_module(exact/search, [exact_program/4]).
:- use_module(grid, [column_reference/3, header_depth/2, table_width/2]).
:- use_module(sample, [sampled_table/4]).
:- use_module(search, [beam_search/5]).
:- use_module(steps, [steps_result/3]).
:- use_module(totals_first, [totals_first/5, with_far_totals/3]).
:- use_module(typed, [clean_rows/2, respelled_rows/3]).

/** <module> Learn the program that makes a sheet tidy

The search runs on a sample of the rows. Its answer is then run on all of them,
and the search is widened if there is none that holds.
*/

% round(SampleRows, BeamWidth)
round(40, 4).
round(120, 14).

widest_gap(6).                  % of a runner-up that is worth a look

%!  learn_wrangle(+Table, +Clues, +Options, -Learned) is det.
%
%   Table is as grid.pl has it, and Clues as operators.pl has them. Learned is
%   `learned(Score, Program, RunnersUp)`, where a program is a list of operators,
%   and RunnersUp are pairs `Gap-Program` that score worse by Gap. The option
%   result(Result) is bound to Program's table where checking it made that anyway.
%
%   @error conflict or no_program, as refuse/3 throws them.

learn_wrangle(Table, Given, Options, Learned) :-
    ignore(memberchk(result(Result), Options)),
    ready_clues(Given, Table, Clues),
    (   Clues = exact(Wanted), exact_program(Table, Wanted, Cost, Program)
    ->  Learned = learned(Cost, Program, [])
    ;   round(Rows, Width), learned(Table, Clues, Rows, Width, Learned, Result)
    ->  improved(Learned)
    ;   refusal(Table, Clues)
    ).

ready_clues(none, _, none).
ready_clues(colors(Lists), _, colors(Sets)) :- maplist(sort, Lists, Sets).
ready_clues(rows(Typed), Table, rows(Rows)) :- respelled_rows(Table, Typed, Rows), some_typed(Rows).
ready_clues(exact(Typed), _, exact(Rows)) :- clean_rows(Typed, Rows), some_typed(Rows).

some_typed(Rows) :- ( Rows == [] -> refuse(bad_input, "The typed rows are empty.", []) ; true ).

learned(Table, Clues, Rows, Width, learned(Score, Program, RunnersUp), Result) :-
    sampled_table(Table, Clues, Rows, Sample),
    Problem = problem(Table, Sample, Clues),
    get_time(Start),
    beam_search(Sample, Clues, Width, early_answer(Problem, Start), Found),
    totals_first(Sample, Clues, Width, Found, Solutions),
    append(_, [Score-Best|Others], Solutions),
    (   \+ same_height(Sample, Table), Best = Steps-Part, with_far_totals(Steps, Table, Longer), Chosen = Longer-Part
    ;   Chosen = Best
    ),
    verified(Problem, Chosen, Program, Result),
    !,
    alternatives(Clues, Score, Others, Offered),
    findall(Gap-Other,
            ( member(Worse-Solution, Offered), finished(Clues, Solution, Other), Gap is Worse - Score ),
            RunnersUp).

verified(problem(Table, Sample, Clues), Solution, Program, Result) :-
    finished(Clues, Solution, Program),
    (   same_height(Sample, Table) -> true ; steps_result(Program, Table, Result), holds(Clues, Result) ).

% Checking an answer takes a pass over the whole table, which a search that will soon end can spare.
early_answer(Problem, Start, Score-Solution) :-
    get_time(Now),
    time_left(Left),
    once(( Now - Start > 0.25 ; Left < 1 )),
    verified(Problem, Solution, Program, _),
    improved(learned(Score, Program, [])).

% With no clues, the sheet as it stands is always on offer.
alternatives(Clues, Score, Solutions, Offered) :-
    (   Clues == none -> exclude(headless, Solutions, Headed) ; Headed = Solutions ),
    widest_gap(Gap),
    findall(Worse-Solution, limit(4, ( member(Worse-Solution, Headed), Worse < Score + Gap )), Best),
    Plain = _-([set_header(1)]-_),
    (   Clues == none, \+ memberchk(Plain, Best), memberchk(Plain, Headed)
    ->  append(Best, [Plain], Offered)
    ;   Offered = Best
    ).

headless(_-(_-Result)) :- header_depth(Result, 0).

same_height(table(_, Rows), table(_, Others)) :- length(Rows, Height), length(Others, Height).

% Typed rows say which columns are wanted, and in what order.
finished(Clues, Steps-Result, Program) :-
    table_width(Result, Width),
    numlist(1, Width, Every),
    (   typed_columns(Clues, Result, Indexes), Indexes \== Every
    ->  maplist(column_reference(Result), Indexes, Columns),
        append(Steps, [keep_columns(Columns)], Program)
    ;   Program = Steps
    ).

% What people color or type is mostly near the top, and then the other rows need no look.
holds(Clues, table(Header, Rows)) :-
    \+ \+ ( (   Clues \= exact(_), length(Part, 2000), append(Part, _, Rows) ; Part = Rows ),
            clue_fit(Clues, table(Header, Part), 0, _) ).

refusal(Table, colors(Sets)) :-
    !,
    findall(Index-Set, nth1(Index, Sets, Set), Numbered),
    fewest_in_conflict(Table, Numbered, Culprits),
    pairs_keys_values(Culprits, Indexes, _),
    atomic_list_concat(Indexes, ', ', Listed),
    refuse(conflict, "No program gives each of these colors a row of its own: ~w.", [Listed]).
refusal(_, _) :-
    refuse(no_program, "No program gives the typed rows. Check that each of their values is on the sheet.", []).

% A slip of the brush spoils one color or two. More than that are narrowed down by leaving each out in turn.
fewest_in_conflict(Table, Numbered, Culprits) :-
    (   Numbered = [_, _|_], member(One, Numbered), in_conflict(Table, [One])
    ->  Culprits = [One]
    ;   length(Numbered, Count), between(3, 6, Count),
        append(_, [One|Later], Numbered), member(Other, Later), in_conflict(Table, [One, Other])
    ->  Culprits = [One, Other]
    ;   foldl(without_bystander(Table), Numbered, Numbered, Culprits)
    ).

without_bystander(Table, Color, Colors, Fewer) :-
    (   selectchk(Color, Colors, Others), Others = [_, _|_], in_conflict(Table, Others)
    ->  Fewer = Others
    ;   Fewer = Colors
    ).

in_conflict(Table, Numbered) :-
    pairs_keys_values(Numbered, _, Sets),
    once(round(Rows, Width)),
    sampled_table(Table, colors(Sets), Rows, Sample),
    catch(beam_search(Sample, colors(Sets), Width, any_will_do, []), satisfied, fail).

any_will_do(_) :- throw(satisfied).

:- module(cellogic_tidiness,
          [ untidiness/2,               % +Table, -Mess
            findings/3,                 % +Table, +Clues, -Findings
            findings_weight/2           % +Findings, -Mess
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/5, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, is_set/1, last/2, max_member/2, member/2, nth1/3]).
:- use_module(grid).
:- use_module(lines, [empty_row/1]).
:- use_module(tidiness/gaps).
:- use_module(tidiness/labels, [label_words/2, stem_and_key/4]).
:- use_module(tidiness/lists).
:- use_module(tidiness/looks).
:- use_module(tidiness/wide).
:- set_prolog_flag(optimise, true).

/** <module> How far a table is from tidy

A table's mess is the sum of what is found wrong with it:

```
Finding = finding(Name, Weight, Remedies)
Remedy  = do(Steps)             % these steps put it right
        | any(OperatorName)     % so may this operator, as its family proposes it
```

A tidy table has no finding, and weights do not grow with its size. A remedy costs
1, so a doubtful finding weighs 1 plus its log odds: it is acted on only where it is
more likely than not, and otherwise gives a runner-up.
*/

%!  untidiness(+Table, -Mess) is det.

untidiness(Table, Mess) :- findings(Table, none, Findings), findings_weight(Findings, Mess).

%!  findings_weight(+Findings, -Mess) is det.

findings_weight(Findings, Mess) :- aggregate_all(sum(Weight), member(finding(_, Weight, _), Findings), Mess).

%!  findings(+Table, +Clues, -Findings) is det.
%
%   Colors and typed rows say what a row is, so with them nothing is guessed about that.

findings(Table, Clues, Findings) :-
    view(Table, View),
    findall(finding(Name, Weight, Remedies),
            (   flaw(View, Name, Weight, Remedies), Weight > 0
            ;   Clues == none, guess(View, Name, Odds, Remedies), Odds > -1, Weight is 1 + min(Odds, 3.2)
            ),
            Findings).

% A table without a header is judged as if its first row were one.
view(Table, view(Table, Headed, Columns, Sampled)) :-
    (   header_depth(Table, 0), Table = table(_, [First, Second|Rest])
    ->  transposed([First], Header), Headed = table(Header, [Second|Rest])
    ;   Headed = Table
    ),
    Headed = table(Names, Rows),
    transposed(Rows, Columns),
    length(Names, Width),
    Count is max(5, min(24, 400 // max(1, Width))),
    spread(Count, Rows, Some),
    transposed(Some, Samples),
    maplist(sampled_column, Columns, Samples, Sampled).

sampled_column(Cells, Some, Cells-Looks) :- maplist(cell_look, Some, Looks).

%   flaw(+View, -Name, -Weight, -Remedies) is nondet.

flaw(view(Table, table(Header, _), _, Sampled), Name, Weight, []) :-
    (   header_depth(Table, 0)
    ->  Name = no_header, ( record(Header, Sampled) -> Weight = 0.8 ; Weight = 2.5 )
    ;   Name = record_as_header, record(Header, Sampled), Weight = 2
    ).
flaw(view(_, table(Header, _), Columns, _), mixed_columns, Weight, []) :-
    spread(40, Header, Labels),
    spread(40, Columns, Some),
    maplist(mixture, Labels, Some, Mixtures),
    mean(Mixtures, Mean),
    Weight is 4*sqrt(Mean).
flaw(view(_, _, Columns, _), gaps, Weight, []) :-
    spread(40, Columns, Some),
    maplist(share(==(blank)), Some, Shares),
    mean(Shares, Mean),
    Weight is 2.5*Mean.
flaw(view(table(_, Rows), _, _, _), empty_rows, 2, []) :- once(( member(Row, Rows), empty_row(Row) )).
flaw(view(_, table(Header, _), Columns, _), empty_columns, 2, []) :- \+ maplist(holds_something, Header, Columns).
% On its side, a report has an empty column before the columns of each section.
flaw(view(_, table([_|Header], _), [_|Columns], _), headings_as_columns, 2, []) :-
    include(empty_row, Columns, [_, _|_]),
    \+ ( member(Labels, Header), empty_row(Labels) ),
    forall(( append(_, [Hollow|After], Columns), empty_row(Hollow) ), ( After = [Next|_], \+ empty_row(Next) )).
flaw(view(_, table([_|Header], _), [_|Columns], _), unnamed_columns, Weight, []) :-
    memberchk([_|_], Header),
    maplist(namelessness, Header, Columns, Counts),
    mean(Counts, Share),
    Weight is 2.4*Share.
flaw(view(_, table(Header, Rows), _, _), header_among_rows, 2.5, [any(drop_repeated_headers)]) :-
    maplist(column_name, Header, Names),
    exclude(==(""), Names, [_, _|_]),
    once(( member(Row, Rows), maplist(cell_text, Row, Names) )).
flaw(view(_, table(Header, _), _, _), repeated_names, 2.5, [any(fold_groups)]) :-
    maplist(column_name, Header, Names),
    exclude(==(""), Names, Given),
    Given = [_, _, _, _|_],
    variety(Given, Variety), Variety =< 0.7.
flaw(view(Table, table(_, Rows), _, _), lone_cells, Weight, Remedies) :-
    Rows = [[_, _|_]|_],
    subtitle_odds(Rows, Odds),
    Weight is max(0.8, 1 + Odds),
    (   Odds > -1, \+ header_depth(Table, 0) -> Remedies = [any(lift_subtitles)] ; Remedies = [] ).
flaw(view(_, Headed, Columns, _), ditto_gaps, Weight, [do([fill_down(References)])]) :-
    ditto_columns(Columns, Indexes),
    Indexes = [_|_],
    \+ ( Headed = table(_, Rows), subtitle_odds(Rows, Odds), Odds > 0 ),
    length(Indexes, Count),
    Weight is 2 + 0.3*min(3, Count),
    maplist(column_reference(Headed), Indexes, References).

% The labels over figures are such figures themselves, and no series of years or sizes.
record(Header, Sampled) :-
    foldl(over_figures, Header, Sampled, Pairs, []),
    forall(member(Label-Look, Pairs), ( functor(Label, Form, _), functor(Look, Form, _) )),
    (   member(code(Marks, Size)-code(Marks, Size), Pairs), string_upper(Marks, Upper), string_lower(Marks, Upper)
    ->  true
    ;   memberchk(amount(_, _, fraction)-_, Pairs),
        findall(Size, ( member(amount(_, Size, _)-_, Pairs), Size \== zero ), Sizes),
        \+ ( Sizes = [_, _, _|_], sort(Sizes, Sizes) )
    ).

over_figures(Labels, _-Looks, Pairs, Tail) :-
    (   once(( member(Look, Looks), Look \== blank )), Look \= words(_)
    ->  Labels = [Cell], cell_look(Cell, Label), Label \= words(_),
        (   Label == blank -> Pairs = Tail ; Pairs = [Label-Look|Tail] )
    ;   Pairs = Tail
    ).

holds_something(Labels, Cells) :- \+ ( empty_row(Cells), empty_row(Labels) ).

namelessness(Labels, Cells, Count) :- ( empty_row(Labels), \+ empty_row(Cells) -> Count = 1 ; Count = 0 ).

% Labels that a fold has put in a column may differ in kind, as 2021 and "2022 (est.)" do.
mixture([cell("name", none, _, _)], _, 0) :- !.
mixture([cell("year", none, _, _)], _, 0) :- !.
mixture(_, Cells, Mixture) :-
    kinds(Cells, 0, 0, Texts, Others),
    Mixture is sqrt(2*min(Texts, Others)/max(1, Texts + Others)).

kinds([], Texts, Others, Texts, Others).
kinds([Cell|Cells], Texts0, Others0, Texts, Others) :-
    cell_kind(Cell, Kind),
    (   Kind == blank -> kinds(Cells, Texts0, Others0, Texts, Others)
    ;   Kind == text -> Texts1 is Texts0 + 1, kinds(Cells, Texts1, Others0, Texts, Others)
    ;   Others1 is Others0 + 1, kinds(Cells, Texts0, Others1, Texts, Others)
    ).

%   guess(+View, -Name, -LogOdds, -Remedies) is nondet.

guess(view(Table, Headed, _, Sampled), Name, Odds, Remedies) :-
    Headed = table(Header, _),
    \+ record(Header, Sampled),
    maplist(described, Header, Sampled, Columns),
    findall(Own-(Reading-Cure), reading(Table, Headed, Columns, Reading, Own, Cure), Readings),
    max_member(Odds-(Name-Remedies), Readings).
guess(view(_, Headed, Columns, _), lists_in_cells, Odds, [do([explode([Column], Separator)])]) :-
    Headed = table(Header, _),
    \+ ( member(Split, Columns), exploded(Split) ),
    aggregate_all(max(Own, Index-Mark),
                  ( nth1(Index, Columns, Cells), nth1(Index, Header, Labels), \+ Labels = [cell(_, none, _, _)],
                    column_name(Labels, Name), list_odds(Name, Cells, Mark, Own) ),
                  max(Odds, Best-Separator)),
    column_reference(Headed, Best, Column).
guess(view(Table, table(Header, _), Columns, _), names_beside_values, Odds, Remedies) :-
    cycling_column(Columns, Index, Period),
    append(_, [Keys, Values], Columns),
    (   nth1(Index, Header, [cell(Text, _, _, _)]), memberchk(cell(Text, _, _, _), Keys)
    ->  Odds = 4, Remedies = [any(pivot)]
    ;   (   header_depth(Table, 0) -> Remedies = [] ; Remedies = [any(pivot)] ),
        maplist(cell_look, Values, Looks),
        unlikeness_at(1, Looks, Unlike),
        unlikeness_at(Period, Looks, Alike),
        Odds is 6*(Unlike - Alike) - 1.5
    ).
guess(view(_, _, [Cells], _), records_down_a_column, Odds, [any(wrap_rows), any(wrap_records)]) :-
    maplist(cell_look, Cells, Looks),
    unlikeness_at(1, Looks, Unlike),
    length(Looks, Height),
    Longest is min(12, Height // 3),
    aggregate_all(min(Alike), ( between(2, Longest, Period), unlikeness_at(Period, Looks, Alike) ), Least),
    Odds is 8*(Unlike - Least) - 1.
guess(view(_, Headed, _, _), groups_left_over, -0.2, []) :-
    folded(Headed),
    Headed = table(Header, _),
    maplist(column_name, Header, Names),
    findall(Stem, ( member(Name, Names), label_words(Name, Words), stem_and_key(number, Words, Stem, _) ), Stems),
    \+ is_set(Stems).

unlikeness_at(Lag, Looks, Distance) :-
    length(Skipped, Lag),
    append(Skipped, Later, Looks),
    unlikeness(Later, Looks, Distance).

% Exploding a second column would pair items that have nothing to do with each other.
exploded(Cells) :- append(_, [cell(Text, part(Id), _, _), cell(Other, part(Id), _, _)|_], Cells), Text \== Other, !.

described(Labels, Cells-Looks, column(Words, Cells, Looks, Roughness, Name)) :-
    column_name(Labels, Name),
    label_words(Name, Words),
    roughness(Looks, Roughness).

%   reading(+Table, +Headed, +Columns, -Name, -LogOdds, -Remedies): rival accounts of a header that holds data.

reading(_, Headed, Columns, like_columns, Odds, [do([fold_columns(all_but(References))])]) :-
    \+ folded(Headed),
    like_columns_odds(Columns, From-To, Odds0),
    Odds is min(Odds0, 2.5 + Odds0/10),
    table_width(Headed, Width),
    findall(Index, ( between(1, Width, Index), \+ between(From, To, Index) ), Kept),
    maplist(column_reference(Headed), Kept, References).
reading(_, Headed, Columns, grouped_columns, Odds, Remedies) :-
    grouped_columns_odds(Columns, Own),
    decisive(Own, 0.5, Odds),
    (   folded(Headed) -> Remedies = [] ; Remedies = [any(fold_groups)] ).
reading(Table, table(_, Rows), Columns, variables_in_rows, Odds, Remedies) :-
    \+ folded(Table),
    length(Rows, Height),
    transposed_odds(Columns, Height, Own),
    Sure is Own + 2*max(0, Own - 1),                    % records side by side often have numbered names too
    decisive(Sure, 0.3, Odds),
    (   header_depth(Table, 0) -> Remedies = [do([transpose_table, set_header(1)])] ; Remedies = [] ).
reading(Table, _, _, header_levels, 3.4, [any(fold_columns), any(fold_groups)]) :-
    Table = table(Header, _),
    findall(Text, ( member([_|Inner], Header), last(Inner, cell(Text, _, _, _)) ), Texts),
    variety(Texts, Variety), Texts \== [], Variety < 0.7.

% Like columns are what the other two look like as well, so these win wherever they are likely.
decisive(Odds, Threshold, Raised) :- ( Odds > Threshold -> Raised is 3.5 + Odds/10 ; Raised = Odds ).

% An operator named the column, and it is not the one of subtitles.
folded(table([_|Header], _)) :- member([cell(_, Source, _, _)], Header), \+ integer(Source), !.

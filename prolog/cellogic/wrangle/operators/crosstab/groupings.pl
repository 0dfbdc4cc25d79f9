:- module(cellogic_wrangle_groupings,
          [ grouping/4                  % +Table, +Clues, -Operator, -Cost
          ]).
:- use_module(library(apply), [include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, clumped/2, is_set/1, last/2, list_to_set/2, member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2]).
:- use_module('../../../support/sets', [first/3]).
:- use_module('../../grid').
:- use_module('../../lines', [empty_row/1, placeholder/1]).
:- use_module(groups, [by_key/2, measure_among/2, measure_runs/2, split_columns/3]).
:- use_module(labels).
:- use_module(marks, [typed_texts/2]).
:- use_module(names, [name_parts/4]).
:- set_prolog_flag(optimise, true).

/** <module> Find the keys and measures in a wide table's header

Keys and columns are as groups.pl has them.
*/

%!  grouping(+Table, +Clues, -Operator, -Cost) is nondet.
%
%   The few ways to fold in groups that explain the most of the header.

grouping(Table, Clues, fold_groups(Key, Measures), Cost) :-
    Table = table(Header, _),
    Header = [_, _|_],
    (   typed_texts(Clues, Typed) -> true ; Typed = [] ),
    findall(Own-(Key0-Measures0),
            ( key_choice(Table, Typed, Key0, Measures0, Base), doubt(Table, Clues, Key0, Measures0, Doubt), Own is Base + Doubt ),
            Choices),
    sort(1, @=<, Choices, Ranked),
    first(3, Ranked, Best),
    member(Cost-(Key-Measures), Best).

% The columns of a measure hold the same sort of thing, and its name is in no row.
doubt(Table, Clues, Key, Measures, Doubt) :-
    Table = table(Header, _),
    split_columns(Key, Header, Columns),
    column_contents(Table, Contents),
    findall(Name-Content,
            ( member(column(Index, _, _, cell(Name, _, _, _)), Columns), memberchk(Name, Measures),
              nth1(Index, Contents, Content), Content \== blank ),
            Pairs),
    sort(Pairs, Distinct),
    pairs_keys(Distinct, Names),
    (   is_set(Names) -> Mixed = 0 ; Mixed = 0.8 ),
    (   Clues = colors(Sets), member(column(_, _, _, cell(Name, Id, _, _)), Columns), memberchk(Name, Measures),
        member(Set, Sets), memberchk(Id, Set)
    ->  Doubt is Mixed + 0.8
    ;   Clues == none, ( Key == repeats ; Key = other_levels(_) ), sort(2, @<, Distinct, [_]), Distinct = [_, _|_],
        nth1(Stub, Header, Labels), empty_row(Labels), \+ nth1(Stub, Contents, blank)
    ->  Doubt = 1.5             % a cross-tab of one measure, whose row labels have no name
    ;   Doubt = Mixed
    ).

key_choice(Table, _, Key, Measures, Cost) :-
    Table = table(Header, _),
    split_columns(repeats, Header, Columns),
    recurring(Columns, 3, Recurring),
    Recurring \== [],
    measure_names(Columns, Recurring, Measures),
    \+ ( member(Measure, Measures), made_cell(Measure, Cell), placeholder(Cell) ),
    include(measure_among(Recurring), Columns, Chosen),
    measure_runs(Chosen, Runs),
    (   Runs = [Run, [column(Second, _, _, _)|_]|_],
        last(Run, column(End, _, _, _)),
        findall(Index, ( member(column(Index, _, _, _), Columns), Index > End, Index < Second ), [_])
    ->  member(Key-Cost, [column_before-1.0, column_after-1.3])
    ;   Key = repeats,
        series_cost(Measures, Series),
        (   Recurring = [_, _|_] -> Cost is 1.1 + Series ; Cost = 2.5 )
    ).
key_choice(Table, _, other_levels(Level), Measures, Cost) :-
    header_depth(Table, Depth),
    Depth > 1,
    between(1, Depth, Level),
    Table = table(Header, _),
    split_columns(other_levels(Level), Header, Columns),
    crossed(Columns, 2, Measures, Fit),
    series_cost(Measures, Series),
    Cost is 0.8 + Fit + Series + 0.3*sign(Depth - Level).
key_choice(table(Header, _), Typed, Part, Measures, Cost) :-
    findall(Name, ( member(Labels, Header), last(Labels, cell(Name, Source, _, _)), Source \== none ), Names),
    (   Typed == [] -> Least = 2
    ;   once(( member(Whole, Names), member(Piece, ["2"|Typed]), Piece \== "", Piece \== Whole, sub_string(Whole, _, _, _, Piece) )),
        Least = 1
    ),
    findall(Parts-(Rank-Part0),
            ( name_part(Names, Typed, Part0, Rank), first(60, Names, Some), maplist(parts(Part0), Some, Parts),
              promising(Parts, Typed) ),
            Found),
    msort(Found, Sorted),
    group_pairs_by_key(Sorted, Alike),
    member(_-[Rank-Part|_], Alike),
    split_columns(Part, Header, Columns),
    crossed(Columns, Least, Measures, Fit),
    series_cost(Measures, Series),
    findall(Text, ( member(column(_, Keys, _, Cell), Columns), cell_text(Cell, Measure), memberchk(Measure, Measures),
                    last(Keys, cell(Text, _, _, _)) ), KeyTexts),
    (   maplist(has_digit, KeyTexts) -> Worded = 0 ; Worded = 0.4 ),
    (   Typed \== [], \+ ( member(Text, KeyTexts), typed_key(Text, Typed) ) -> Untyped = 1.5 ; Untyped = 0 ),
    Cost is 0.8 + Rank + Fit + Series + Worded + Untyped.

parts(Part, Name, Parts) :- ( name_parts(Part, Name, Key, Measure) -> Parts = Measure-Key ; Parts = Name-"" ).

% Some key is typed, unless the keys only count the groups.
promising(Parts, Typed) :-
    pairs_keys(Parts, Measures),
    \+ is_set(Measures),
    once(( member(_-Key, Parts), Key \== "", ( Typed == [] ; typed_key(Key, Typed) ; Key == "2" ) )).

typed_key(Key, Typed) :- ( memberchk(Key, Typed) -> true ; number_string(Number, Key), number_string(Number, Plain), memberchk(Plain, Typed) ).

name_part(Names, Typed, Part, Rank) :-
    first(60, Names, Some),
    atomic_list_concat(Some, Joined),
    (   member(Mark, ["_", " - ", ".", ":", "-", "/", "|", "(", ",", " "]),
        once(sub_string(Joined, _, _, _, Mark)),
        member(N-Rank, [1-0, -1-0.01]),
        Cut = mark(Mark, N)
    ;   member(N-Rank, [1-0.1, -1-0.1, 2-0.2, -2-0.2]), Cut = word(N)
    ;   Typed \== [], member(N, [3, -3, 4, -4]), Rank = 0.3, Cut = word(N)
    ;   setof(N, typed_end(Some, Typed, N), Ends), member(N, Ends), Cut = character(N), Rank = 0.6
    ),
    ( Part = after(Cut) ; Part = before(Cut) ).
name_part([Name|Names], _, field(Mark, N), 0.4) :-
    member(Mark, ["_", ".", " "]),
    once(( member(Text, [Name|Names]), split_string(Text, Mark, "", [_, _, _|_]) )),
    member(N, [2, -2]).
name_part(_, _, number(N), 0.25) :- member(N, [1, -1]).

typed_end(Names, Typed, N) :-
    member(Text, Typed),
    string_length(Text, Length),
    Length > 0,
    member(Name, Names),
    (   sub_string(Name, 0, _, _, Text), N = Length ; sub_string(Name, _, _, 0, Text), N is -Length ).

% The measures that come with several keys. Fit grows with the holes in the groups and the columns left out.
crossed(Columns, Least, Measures, Fit) :-
    maplist(by_key, Columns, Pairs),
    findall(column(Index, Key, Measure, Cell), member(Key-column(Index, _, Measure, Cell), Pairs), Plain),
    recurring(Plain, 3, Recurring),
    include(measure_among(Recurring), Plain, Candidates),
    recurring(Candidates, 2, Shared),
    (   Shared == [] -> Least =:= 1, Core = Recurring
    ;   findall(Measure, ( member(column(_, Key, Measure, _), Candidates), memberchk(Key, Shared) ), Often),
        sort(Often, Core)
    ),
    include(measure_among(Core), Plain, Chosen),
    findall(Key, member(column(_, Key, _, _), Chosen), Every),
    sort(Every, Keys),
    findall(Measure,
            ( member(column(_, Key, Measure, _), Plain), \+ memberchk(Measure, Core), memberchk(Key, Keys), \+ last(Key, "") ),
            Ragged),
    (   Extra = [] ; Ragged \== [], Extra = Ragged ),
    append(Core, Extra, Wanted),
    measure_names(Columns, Wanted, Measures),
    maplist(length, [Measures, Keys, Chosen, Columns, Extra], [Across, Down, Filled, Width, Added]),
    Across >= Least, Down >= 2,
    (   Across =:= 1 -> Single = 0.6 ; Single = 0 ),
    Fit is 2*(1 - (Filled + 2*Added)/(Across*Down + Added)) + 1.0*(1 - (Filled + Added)/Width) + 0.02*Across + Single.

recurring(Columns, Argument, Values) :-
    maplist(arg(Argument), Columns, Every),
    msort(Every, Sorted),
    clumped(Sorted, Counts),
    findall(Value, ( member(Value-Count, Counts), Count > 1 ), Values).

measure_names(Columns, Wanted, Names) :-
    findall(Measure, ( member(column(_, _, Measure, _), Columns), memberchk(Measure, Wanted) ), Every),
    list_to_set(Every, Ordered),
    findall(Name, ( member(Measure, Ordered), memberchk(column(_, _, Measure, cell(Name, _, _, _)), Columns) ), Names).

% Years and numbers are keys rather than measures.
series_cost(Measures, Cost) :- ( member(Measure, Measures), label_kind(Measure, other), \+ has_digit(Measure) -> Cost = 0 ; Cost = 1.2 ).

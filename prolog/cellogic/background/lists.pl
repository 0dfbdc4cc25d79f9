:- module(cellogic_lists,
          [ items_of/3,                 % +Kind, +Text, -Items
            arranged/3,                 % +Order, +Items, -Arranged
            without_items/4,            % +End, +Count, +Items, -Rest
            end_items/4,                % +End, +Count, +Items, -Kept
            without_item/3,             % +Unwanted, +Items, -Rest
            chosen_item/3,              % +Which, +Items, -Item
            item_at/3,                  % +N, +Items, -Item
            item_beside/4,              % +Side, +Anchor, +Items, -Item
            item_count/3,               % +Which, +Items, -Count
            listed_with/3               % +LastSeparator, +Items, -Text
          ]).
:- reexport(lists/records).
:- reexport(lists/sequences).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists),
              [append/3, clumped/2, list_to_set/2, member/2, memberchk/2, nextto/3, nth1/3, reverse/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module('../synthesis/registry').
:- use_module(editing/evidence).
:- use_module(strings).
:- background(lists).
:- set_prolog_flag(optimise, true).

/** <module> Lists inside a cell: ordering them, thinning them and choosing from them */

primitive(items_of(Kind), [text], list(text), 1.5, ["the", Words, "of", input]) :- spoken(Kind, Words).
primitive(arranged(Order), [list(text)], list(text), 1.5, [input, Words]) :- spoken(Order, Words).
primitive(without_items(End, Count), [list(text)], list(text), 2, [input, "without the", End, Count]).
primitive(end_items(End, Count), [list(text)], list(text), 2, ["the", End, Count, "of", input]).
primitive(without_item(Unwanted), [list(text)], list(text), 1.5, [input, "other than", quoted(Unwanted)]).
primitive(chosen_item(Which), [list(text)], text, 3, ["the", Words, "of", input]) :- spoken(Which, Words).
primitive(item_at(N), [list(text)], text, 2.5, ["item", N, "of", input]).
primitive(item_beside(Side, Anchor), [list(text)], text, 1, ["the item", Side, quoted(Anchor), "in", input]).
primitive(item_count(Which), [list(text)], number, 1.5, ["the number of", Words, "in", input]) :- spoken(Which, Words).
primitive(listed_with(Last), [list(text)], text, 2, [input, "joined by commas and a final", quoted(Last)]).

%!  items_of(+Kind, +Text, -Items) is semidet.
%
%   Kind is `characters`, `lines`, `entries` (between commas, semicolons, bars or
%   line ends, whichever are there), `parts_between_marks` or `runs_of_letters_or_digits`.

items_of(characters, Text, Items) :- findall(Item, sub_string(Text, _, 1, _, Item), Items).
items_of(lines, Text, Items) :- filled_parts("\r\n", Text, Items).
items_of(entries, Text, Items) :- filled_parts(",;|\r\n", Text, Items).
items_of(parts_between_marks, Text, Items) :- marks(Text, Marks), pieces(Marks, Text, Items).
items_of(runs_of_letters_or_digits, Text, Items) :- word_tokens(Text, Tokens), exclude(is_mark, Tokens, Items).

is_mark(Token) :- marks(Token, Token).

filled_parts(Separators, Text, Items) :- split_string(Text, Separators, " \t", Parts), exclude(==(""), Parts, Items).

%!  arranged(+Order, +Items, -Arranged) is semidet.
%
%   Sorting ignores case, and goes by value in numbers: "b9" comes before "B10".

arranged(in_reverse, Items, Arranged) :- reverse(Items, Arranged).
arranged(without_repeats, Items, Arranged) :- list_to_set(Items, Arranged).
arranged(sorted, Items, Arranged) :- sorted_by(sort_key, @=<, Items, Arranged).
arranged(sorted_downward, Items, Arranged) :- sorted_by(sort_key, @>=, Items, Arranged).
arranged(sorted_without_repeats, Items, Arranged) :- list_to_set(Items, Set), arranged(sorted, Set, Arranged).
arranged(sorted_by_character_code, Items, Arranged) :- msort(Items, Arranged).
arranged(sorted_by_length, Items, Arranged) :- sorted_by(string_length, @=<, Items, Arranged).
arranged(without_blanks, Items, Arranged) :- exclude(blank, Items, Arranged).

blank(Item) :- trimmed(Item, "").

sorted_by(Key, Order, Items, Sorted) :-
    map_list_to_pairs(Key, Items, Keyed), sort(1, Order, Keyed, Ordered), pairs_values(Ordered, Sorted).

sort_key(Item, Key) :-
    trimmed(Item, Text),
    (   split_string(Text, "", "0123456789.-", [""]), number_string(Number, Text)
    ->  Key = [Number]
    ;   string_lower(Text, Lower), word_tokens(Lower, Tokens), maplist(token_key, Tokens, Key)
    ).

token_key(Token, Key) :- ( split_string(Token, "", "0123456789", [""]) -> number_string(Key, Token) ; Key = Token ).

%!  without_items(+End, +Count, +Items, -Rest) is semidet.
%!  end_items(+End, +Count, +Items, -Kept) is semidet.
%!  without_item(+Unwanted, +Items, -Rest) is det.
%
%   End is `first` or `last`. A list with fewer than Count items is kept whole by end_items/4.

without_items(End, Count, Items, Rest) :- parted(End, Count, Items, _, Rest).

end_items(End, Count, Items, Kept) :- parted(End, Count, Items, Kept, _).

parted(End, Count, Items, Taken, Rest) :-
    integer(Count), Count >= 0,
    length(Items, Length),
    Size is min(Count, Length),
    length(Taken, Size),
    ( End == first -> append(Taken, Rest, Items) ; End == last, once(append(Rest, Taken, Items)) ).

without_item(Unwanted, Items, Rest) :- exclude(==(Unwanted), Items, Rest).

%!  chosen_item(+Which, +Items, -Item) is semidet.
%
%   The earlier item wins a tie.

chosen_item(longest, Items, Item) :- sorted_by(string_length, @>=, Items, [Item|_]).
chosen_item(shortest, Items, Item) :- sorted_by(string_length, @=<, Items, [Item|_]).
chosen_item(commonest, Items, Item) :-
    msort(Items, Sorted), clumped(Sorted, Counts), sorted_by(count_in(Counts), @>=, Items, [Item|_]).
chosen_item(first_in_order, Items, Item) :- arranged(sorted, Items, [Item|_]).
chosen_item(last_in_order, Items, Item) :- arranged(sorted_downward, Items, [Item|_]).

count_in(Counts, Item, Count) :- memberchk(Item-Count, Counts).

%!  item_at(+N, +Items, -Item) is semidet.
%!  item_beside(+Side, +Anchor, +Items, -Item) is semidet.
%!  item_count(+Which, +Items, -Count) is semidet.
%
%   A negative N counts from the end. Side is `after` or `before`. Blank items are not counted.

item_at(N, Items, Item) :-
    integer(N),
    ( N > 0 -> Place = N ; length(Items, Length), Place is Length + N + 1, Place > 0 ),
    nth1(Place, Items, Item).

item_beside(after, Anchor, Items, Item) :- nextto(Anchor, Found, Items), !, Item = Found.
item_beside(before, Anchor, Items, Item) :- nextto(Found, Anchor, Items), !, Item = Found.

item_count(items, Items, Count) :- exclude(blank, Items, Filled), length(Filled, Count).
item_count(different_items, Items, Count) :- sort(Items, Set), item_count(items, Set, Count).

%!  listed_with(+LastSeparator, +Items, -Text) is semidet.
%
%   As in "a, b and c". Two items have no comma, even where LastSeparator does.

listed_with(_, [Only], Only) :- !.
listed_with(Last, Items, Text) :-
    once(append(Front, [Final], Items)),
    joined(", ", Front, Start),
    ( Front = [_], string_concat(",", Bare, Last) -> Word = Bare ; Word = Last ),
    atomics_to_string([Start, Word, Final], Text).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, items_of(Kind), Cost) :-
    shown(Values, Wanted, Examples),
    splitting(Examples, Values, Kind, Cost).
forward(list(text), Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    once(member(example([_, _|_], _, _), Examples)),
    list_step(Examples, Values, Step, Cost).

splitting(Examples, _, characters, 1.5) :-
    % Every character is in the output, or some are and nothing else is.
    changed_example(Examples, Input, Output),
    \+ contains(Output, Input), \+ contains(Input, Output),
    split_string(Input, "", Output, [""]),
    \+ has_any(Input, " ,;").
splitting(Examples, _, lines, 0) :- some_input_has(Examples, "\n").
splitting(Examples, Values, entries, 0.3) :-
    some_input_has(Examples, ",;|\n"),
    atomics_to_string(Values, Column),
    findall(Mark, ( member(Mark, [",", ";", "|", "\n"]), contains(Column, Mark) ), [_, _|_]).
splitting(Examples, _, parts_between_marks, 1.2) :-
    changed_example(Examples, Input, _), marks(Input, Marks), string_length(Marks, Count), Count >= 2.
splitting(Examples, _, runs_of_letters_or_digits, 0.8) :-
    changed_example(Examples, Input, Output),
    items_of(runs_of_letters_or_digits, Input, Runs), Runs = [_, _, _|_],
    \+ items_of(parts_between_marks, Input, Runs),
    items_of(parts_between_marks, Output, Runs).

list_step(Examples, Values, Step, Cost) :-
    rearranging(Examples, Values, Step, Own),
    % Words that carry their commas are the items of a list that was split at the wrong place.
    (   Examples = [example([First, Second|_], _, _)|_], has_any(First, ",;"), has_any(Second, ",;")
    ->  Cost is Own + 1.5
    ;   Cost = Own
    ),
    maplist(kept_in_order(Step), Examples, Results),
    once(( nth1(N, Results, [_, _|_]), nth1(N, Examples, example(Items, _, _)), \+ nth1(N, Results, Items) )).
list_step(Examples, Values, Step, Cost) :-
    choosing(Examples, Values, Step, Cost),
    gives_pieces(Step, Examples, _).
list_step(Examples, _, item_count(Which), Cost) :-
    member(Which-Cost, [items-0, different_items-2.2]),
    forall(member(example(Items, Output, _), Examples),
           ( item_count(Which, Items, Count), number_string(Count, Digits),
             split_string(Output, " ", "()", Words), memberchk(Digits, Words) )).

rearranging(Examples, _, arranged(Order), Cost) :-
    member(Order-Own, [ in_reverse-0, without_repeats-0, without_blanks-0, sorted-0.3, sorted_downward-1.2,
                        sorted_without_repeats-1.5, sorted_by_character_code-2.4, sorted_by_length-2.4 ]),
    % A few items are often in order by chance.
    (   sub_atom(Order, 0, _, _, sorted), foldl(add_gaps, Examples, 0, Gaps), Gaps < 3
    ->  Cost is Own + 2.2
    ;   Cost = Own
    ).
rearranging(Examples, _, Step, Cost) :-
    once(( member(example(Items, _, Output), Examples), member(Item, Items), \+ written(Output, Item) )),
    member(End, [first, last]),
    between(1, 5, Count),
    ( Step = without_items(End, Count), Count =< 3 ; Step = end_items(End, Count), Count >= 2 ),
    Cost is 0.4 * Count.
rearranging(Examples, Values, without_item(Item), Cost) :-
    once(( member(example(Items, _, Output), Examples), member(Item, Items), \+ written(Output, Item) )),
    anchor_cost(Item, Values, Cost).

add_gaps(example(Items, _, _), Gaps0, Gaps) :- length(Items, Length), Gaps is Gaps0 + Length - 1.

written(Output, Item) :- string_lower(Item, Lower), contains(Output, Lower).

kept_in_order(Step, example(Items, _, Output), Result) :- call(Step, Items, Result), foldl(next_in, Result, Output, _).

next_in(Item, Text, Rest) :- string_lower(Item, Lower), around_first(Lower, Text, _, Rest).

choosing(Examples, _, chosen_item(Which), Cost) :-
    member(Which-Own, [longest-0, commonest-0.5, shortest-0.7, first_in_order-1.5, last_in_order-1.5]),
    ( Examples = [_] -> Cost is Own + 1.5 ; Cost = Own ).
choosing([example(Items, _, Output)|_], Values, Step, Cost) :-
    length(Items, Length),
    nth1(Place, Items, Item),
    Item \== "",
    string_lower(Item, Lower),
    ( Lower == Output -> true ; string_length(Lower, Size), Size > 1, contains(Output, Lower) ),
    (   Lower == Output,
        ( N = Place ; N is Place - Length - 1 ),
        Step = item_at(N), Cost is log(abs(N)) / 2
    ;   member(Side-Offset, [after-(-1), before-1]),
        Beside is Place + Offset, Beside > 0,
        nth1(Beside, Items, Anchor),
        Step = item_beside(Side, Anchor),
        anchor_cost(Anchor, Values, Cost)
    ).
choosing(Examples, _, listed_with(Last), Cost) :-
    member(Last-Cost, [" and "-0, ", and "-0.5, " & "-0.5, " or "-0.5, ", or "-1]),
    once(( member(example([_, _, _|_], Output, _), Examples), contains(Output, Last) )).

% An item that one row alone holds is that row's data.
anchor_cost(Anchor, Lists, Cost) :-
    findall(Items, ( member(Items, Lists), memberchk(Anchor, Items) ), Holding),
    sort(Holding, [_, _|_]),
    length(Holding, Count), length(Lists, All),
    Cost is 1 + log(All / Count).

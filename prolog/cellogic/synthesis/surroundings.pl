:- module(cellogic_surroundings,
          [ misplacement/6              % +View, +Inputs, +Pieces, +OtherInputs, +Outputs, -Cost
          ]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [max_list/2, member/2, memberchk/2, reverse/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../background/letters', [char_class/2]).
:- use_module('../background/strings', [has_digit/1]).
:- use_module(registry, [memo/4]).
:- set_prolog_flag(optimise, true).

/** <module> Whether a piece comes from the same kind of place on every row

If the examples' pieces stand after a comma or before "kg", then so should the
others, on rows that have one. And a piece that is a whole number or word in the
examples should not be half of one elsewhere.
*/

weight(5.0).

%!  misplacement(+View, +Inputs, +Pieces, +OtherInputs, +Outputs, -Cost) is det.
%
%   Pieces come from the texts Inputs, and Outputs from OtherInputs. Cost is 0
%   where the pieces are not copied from them.

misplacement(View, Inputs, Pieces, OtherInputs, Outputs, Cost) :-
    (   memo(View, setting(Inputs, Pieces), Traits, shared_traits(Inputs, Pieces, Traits))
    ->  foldl(add_breach(View, Traits), OtherInputs, Outputs, 0, Sum),
        length(Outputs, Count),
        weight(Weight),
        Cost is Weight*Sum/(Count + 1)
    ;   Cost = 0
    ).

shared_traits([Input|Inputs], [Piece|Pieces], Traits) :-
    findall(Trait,
            ( once(( occurrence(Input, Piece, Place), has_trait(whole, Place) ; occurrence(Input, Piece, Place) )),
              trait(Place, Trait),
              ( Trait = beside(_, label, _) -> Inputs \== [] ; true ),
              ( Trait = beside(_, number, _) -> \+ has_digit(Piece) ; true ),
              maplist(shows(Trait), Inputs, Pieces) ),
            Traits),
    Traits \== [].

shows(Trait, Input, Piece) :- once(( occurrence(Input, Piece, Place), has_trait(Trait, Place) )).

add_breach(View, Traits, Input, Output, Sum0, Sum) :-
    (   string(Output), occurrence(Input, Output, _)
    ->  memo(View, breach(Traits, Input, Output), Breach, breach(Traits, Input, Output, Breach)),
        Sum is Sum0 + Breach
    ;   Sum = Sum0
    ).

breach(Traits, Input, Output, Breach) :-
    findall(Cost, ( member(Trait, Traits), \+ shows(Trait, Input, Output), breach_cost(Trait, Input, Output, Cost) ),
            Costs),
    max_list([0|Costs], Breach).

breach_cost(whole, _, _, 0.8).
breach_cost(edge(_), _, _, 0.15).
breach_cost(no_hyphen, _, _, 0.6).
breach_cost(beside(_, number, _), Input, _, 0.45) :- has_digit(Input).
breach_cost(beside(_, key, Key), Input, _, 1.2) :- once(sub_string(Input, _, _, _, Key)).
breach_cost(beside(_, mark, Mark), Input, _, 0.45) :- once(sub_string(Input, _, _, _, Mark)).
% Some other number out of a sentence is worse than no answer. A cell that holds little else has just lost its label.
breach_cost(beside(_, label, Label), Input, Output, Cost) :-
    string_length(Input, Whole),
    string_length(Output, Part),
    (   Whole - Part > 3, string_code(1, Output, Code), char_class(Code, digit) -> Cost = 2.4
    ;   sub_string(Input, _, _, _, Label) -> Cost = 0.9
    ;   Cost = 0.6
    ).

% A place is the text on each side of a piece, and the piece.
occurrence(Input, Piece, place(Left, Piece, Right)) :-
    Piece \== "",
    limit(8, sub_string(Input, Before, _, After, Piece)),
    sub_string(Input, 0, Before, _, Left),
    sub_string(Input, _, After, 0, Right).

trait(Place, edge(Side)) :- member(Side, [left, right]), has_trait(edge(Side), Place).
trait(Place, Trait) :- member(Trait, [whole, no_hyphen]), has_trait(Trait, Place).
trait(Place, beside(Side, Kind, Landmark)) :- member(Side, [left, right]), neighbor(Side, Place, Kind, Landmark).

has_trait(edge(left), place("", _, _)).
has_trait(edge(right), place(_, _, "")).
has_trait(whole, Place) :- \+ torn(left, Place), \+ torn(right, Place).
has_trait(no_hyphen, Place) :- \+ at_hyphen(Place).
has_trait(beside(Side, Kind, Landmark), Place) :- neighbor(Side, Place, Kind, Landmark).

% The codes on one side, and those of the piece, both from the cut outward.
outward(left, place(Left, Piece, _), Outside, Inside) :-
    string_codes(Left, Codes), reverse(Codes, Outside), string_codes(Piece, Inside).
outward(right, place(_, Piece, Right), Outside, Inside) :-
    string_codes(Right, Outside), string_codes(Piece, Codes), reverse(Codes, Inside).

torn(Side, Place) :-
    outward(Side, Place, [Next|Further], [Own|_]),
    char_class(Own, Class),
    char_class(Next, NextClass),
    (   Class == digit
    ->  (   NextClass == digit, \+ ( Side == left, Next == 0'0, Further \= [_|_] ) -> true
        ;   Next == 0'., Further = [Digit|_] -> char_class(Digit, digit)
        ;   Side-Next == left-0'-, ( Further = [] ; Further = [0'\s|_] )
        )
    ;   Class == lower, ( NextClass == lower -> true ; Side-NextClass == left-upper )
    ).

% Half of "Smith-Hall". An initial may well come from there.
at_hyphen(Place) :-
    arg(2, Place, Piece), \+ string_length(Piece, 1),
    outward(_, Place, [0'-, Next|_], [Own|_]), letters([Next, Own], [_, _]).

neighbor(Side, Place, Kind, Landmark) :-
    outward(Side, Place, Outside, _),
    past_spaces(Outside, [Code|Codes]),
    (   char_class(Code, other)
    ->  string_codes(Mark, [Code]),
        (   Kind = mark, Landmark = Mark
        ;   memberchk(Code, `$€£%#`), Kind = label, Landmark = Mark
        ;   Side == left, memberchk(Code, `:=`), letters(Codes, Letters), Letters = [_, _|_],
            Kind = key, reverse([Code|Letters], Key), string_codes(Landmark, Key)
        )
    ;   char_class(Code, digit)
    ->  Kind = number, ( Outside = [Code|_] -> Landmark = touching ; Landmark = apart )
    ;   letters([Code|Codes], Letters),
        Letters = [_|_],
        Kind = label,
        ( Side == left -> reverse(Letters, Word) ; Word = Letters ),
        string_codes(Landmark, Word)
    ).

past_spaces([0'\s|Codes], Rest) :- !, past_spaces(Codes, Rest).
past_spaces(Rest, Rest).

letters([Code|Codes], [Code|Letters]) :- char_class(Code, Class), ( Class == lower ; Class == upper ), !, letters(Codes, Letters).
letters(_, []).

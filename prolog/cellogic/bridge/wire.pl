:- module(cellogic_wire,
          [ term_wire/3,                % +Term, -Json, -Bulks
            bulk_strings/3              % +Bulk, +Blanks, -Strings
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(error), [must_be/2]).
:- set_prolog_flag(optimise, true).

/** <module> Terms on their way to Python, and columns of text on their way in

A term is turned into one that write_term/2 prints as JSON, but for the escapes
in strings, so both ends do the work on characters in C. Atoms, numbers and
lists are JSON's own. Anything else is an object with one key, which
engines/decoding.py reads. A long list of texts travels beside the JSON as a
_bulk_: one string, with the unit separator between the items, and the record
separator standing for a blank.
*/

%!  term_wire(+Term, -Json:string, -Bulks:list(string)) is det.
term_wire(Term, Json, Bulks) :-
    must_be(acyclic, Term),
    (   ground(Term)
    ->  Ground = Term
    ;   copy_term_nat(Term, Ground),
        term_variables(Ground, Variables),
        foldl(name_variable, Variables, 0, _)
    ),
    value(Ground, Value, Bulks, []),
    format(string(Json), '~W', [Value, [quoted(true), module(cellogic_wire)]]).

name_variable('$variable'(Name), N0, N) :-
    atom_concat('_', N0, Name),
    N is N0 + 1.

value(Term, Value, Bulks0, Bulks) :-
    (   integer(Term)
    ->  Bulks0 = Bulks,
        (   abs(Term) < 0x7fffffffffffffff
        ->  Value = Term
        ;   format(string(Hex), '~16r', [Term]),        % Python refuses long decimals
            Value = {"integer":Hex}
        )
    ;   atom(Term)
    ->  Bulks0 = Bulks,
        atom_string(Term, Value)
    ;   string(Term)
    ->  Bulks0 = Bulks,
        Value = {"string":Term}
    ;   float(Term)
    ->  Bulks0 = Bulks,
        float_class(Term, Class),
        float_value(Class, Term, Value)
    ;   is_list(Term)
    ->  list_value(Term, Value, Bulks0, Bulks)
    ;   compound(Term),
        \+ is_dict(Term)
    ->  compound_value(Term, Value, Bulks0, Bulks)
    ;   rational(Term, Numerator, Denominator)
    ->  values([Numerator, Denominator], Parts, Bulks0, Bulks),
        Value = {"rational":Parts}
    ;   Bulks0 = Bulks,                                 % a stream, a dict or the like
        format(string(Value), '~q', [Term])
    ).

values([], [], Bulks, Bulks).
values([Term|Terms], [Value|Values], Bulks0, Bulks) :-
    value(Term, Value, Bulks0, Bulks1),
    values(Terms, Values, Bulks1, Bulks).

float_value(nan, _, {"float":"nan"}) :- !.
float_value(infinite, Float, {"float":Name}) :-
    !,
    (   Float > 0
    ->  Name = "inf"
    ;   Name = "-inf"
    ).
float_value(_, Float, Float).

compound_value('$variable'(Name), {"variable":Text}, Bulks, Bulks) :-
    atom(Name),
    !,
    atom_string(Name, Text).
compound_value(text_column(Cells), {"column":Value}, Bulks0, Bulks) :-
    is_list(Cells),
    !,
    (   bulk(cells, Cells, Bulk)
    ->  Bulks0 = [Bulk|Bulks],
        Value = 0
    ;   values(Cells, Value, Bulks0, Bulks)
    ).
compound_value(Term, {"term":[Text|Values]}, Bulks0, Bulks) :-
    compound_name_arguments(Term, Name, Arguments),
    atom_string(Name, Text),
    values(Arguments, Values, Bulks0, Bulks).

list_value(List, Value, Bulks0, Bulks) :-
    (   List = [First|_],
        string(First),
        length(List, Length),
        Length >= 64,
        bulk(strings, List, Bulk)
    ->  Bulks0 = [Bulk|Bulks],
        Value = {"strings":0}
    ;   values(List, Value, Bulks0, Bulks)
    ).

%   Fails if an item is of another type or holds a separator, and then the list
%   goes item by item.
bulk(Kind, Items, Bulk) :-
    separated(Items, Kind, [_|Parts]),
    atomics_to_string(Items, Plain),
    \+ sub_atom_icasechk(Plain, _, '\x1F\'),     % three times as fast as sub_string/5
    \+ sub_atom_icasechk(Plain, _, '\x1E\'),
    atomics_to_string(Parts, Bulk).

separated([], _, []).
separated([Item|Items], Kind, ['\x1F\', Part|Parts]) :-
    (   string(Item)
    ->  Part = Item
    ;   Item == '',
        Kind == cells
    ->  Part = '\x1E\'
    ),
    separated(Items, Kind, Parts).

%!  bulk_strings(+Bulk:string, +Blanks:boolean, -Strings:list) is det.
%   Strings are the items of Bulk, with '' for each blank if Blanks says there are any.
bulk_strings(Bulk, false, Strings) :-
    split_string(Bulk, "\x1F\", "", Strings).
bulk_strings(Bulk, true, Strings) :-
    split_string(Bulk, "\x1F\", "", Parts),
    maplist(part_cell, Parts, Strings).

part_cell(Part, Cell) :-
    (   Part == "\x1E\"
    ->  Cell = ''
    ;   Cell = Part
    ).

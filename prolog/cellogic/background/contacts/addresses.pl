:- module(cellogic_addresses,
          [ address_part/3,             % +Part, +Text, -Piece
            street_words/3              % +Form, +Text, -Address
          ]).
:- encoding(utf8).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, memberchk/2, reverse/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- use_module('../letters', [sentence_case/2, upper_case/2]).
:- use_module(places, [country_as/4, state_as/3]).
:- autoload('../facts/streets', [street_word/4]).
:- background(contacts).

/** <module> Postal addresses

An address is a street line followed by a locality. Where no comma parts them, the street ends
at its suffix, direction or unit, and the locality is read from its postal code and state backward.
*/

primitive(address_part(Part), [text], text, 1.4, ["the", English, "of the address in", input]) :-
    ( atom(Part) -> part(Part, English, _) ; true ).
primitive(street_words(Form), [text], text, 2.5, [input, "with its street words in their", Form, "form"]).

part(number,      "house number",           0.6).
part(line,        "number and street",      0.4).
part(full_line,   "street line and unit",   0.6).
part(street,      "street",                 0.4).
part(street_name, "name of the street",     0.8).
part(suffix,      "street suffix",          0.8).
part(direction,   "direction",              0.8).
part(unit,        "unit",                   0.4).
part(unit_number, "unit number",            0.8).
part(box,         "PO box",                 0.6).
part(city,        "city",                   0.2).
part(state,       "state",                  0.3).
part(state_code,  "state's code",           0.5).
part(state_name,  "state's name",           0.6).
part(postal_code, "postal code",            0.2).
part(zip5,        "five-digit ZIP code",    0.6).
part(country,     "country",                0.6).

forward(text, Values, Wanted, Step, Cost) :-
    Wanted \== [],
    sample(4, Values, Sample),
    Sample = [Text|_],
    has_digit(Text),
    once(( pieces(Text, " ,", "", Words), Words = [_, _, _|_], member(Word, Words), plain_word(Word) )),
    include(evident, Sample, Addresses),
    length(Sample, Count), length(Addresses, Found), Found * 2 > Count,
    (   examples(Values, Wanted, Parsed),
        part(Part, _, Cost),
        overlaps(piece(Part), Parsed, Wanted),
        Step = address_part(Part)
    ;   member(Form, [short, long]),
        Step = street_words(Form), Cost = 0,
        overlaps(Step, Values, Wanted)
    ).

examples([Value|Values], [_|Wanted], [Address|Parsed]) :-
    !,
    ( address(Value, Address) -> true ; Address = none ),
    examples(Values, Wanted, Parsed).
examples(_, _, []).

plain_word(Word) :- string_length(Word, Length), Length > 2, \+ has_digit(Word).

evident(Text) :-
    address(Text, address(street(Number, _, _, Suffix, _), _, Box, City, State, Postal, _)),
    (   Number \== [], Suffix \== [] -> true
    ;   Box \== [] -> true
    ;   Postal \== [], City \== [], ( State \== [] -> true ; Number \== [] )
    ).

%!  address_part(+Part, +Text, -Piece) is semidet.
%
%   A part that the address lacks is empty.

address_part(Part, Text, Piece) :- address(Text, Address), piece(Part, Address, Piece).

piece(Part, Address, Piece) :- once(words(Part, Address, Words)), joined(" ", Words, Piece).

words(number,      address(street(Number, _, _, _, _), _, _, _, _, _, _), Number).
words(line,        address(street(_, Line, _, _, _), _, Box, _, _, _, _), Words) :-
    ( Line == [] -> Words = Box ; Words = Line ).
words(full_line,   Address, Words) :- words(line, Address, Line), words(unit, Address, Unit), append(Line, Unit, Words).
words(street,      address(street(Number, Line, _, _, _), _, _, _, _, _, _), Words) :-
    ( append(Number, Words, Line) ; append(Words, Number, Line) ).
words(street_name, address(street(_, _, Name, _, _), _, _, _, _, _, _), Name).
words(suffix,      address(street(_, _, _, Suffix, _), _, _, _, _, _, _), Suffix).
words(direction,   address(street(_, _, _, _, Direction), _, _, _, _, _, _), Direction).
words(unit,        address(_, Unit, _, _, _, _, _), Unit).
words(unit_number, address(_, Unit, _, _, _, _, _), [Number]) :- last([""|Unit], Last), without("#", Last, Number).
words(box,         address(_, _, Box, _, _, _, _), Box).
words(city,        address(_, _, _, City, _, _, _), City).
words(state,       address(_, _, _, _, State, _, _), State).
words(state_code,  Address, [Code]) :- piece(state, Address, State), state_as(code, State, Code).
words(state_name,  Address, [Name]) :- piece(state, Address, State), state_as(name, State, Name).
words(postal_code, address(_, _, _, _, _, Postal, _), Postal).
words(zip5,        address(_, _, _, _, _, [Postal], _), [Zip]) :- zip(Postal), sub_string(Postal, 0, 5, _, Zip).
words(country,     address(_, _, _, _, _, _, Country), Country).

% Fields are the lists of words between commas.
address(Text, address(Street, Unit, Box, City, State, Postal, Country)) :-
    string_length(Text, Length), Length < 300,
    pieces(Text, ",;\n\r", " \t", Parts),
    maplist(field, Parts, Fields0),
    Fields0 \= [_, _, _, _, _, _, _, _, _, _, _, _, _|_],
    \+ ( member(Field, Fields0), length(Field, Count), Count > 24 ),
    taken(box, Fields0, Box, Fields1),
    taken(unit, Fields1, Unit, Fields2),
    (   street_field(Fields2, Street, Fields3) -> true
    ;   Street = street([], [], [], [], []), Fields3 = Fields2
    ),
    locality(Fields3, City, State, Postal, Country),
    \+ ( arg(2, Street, []), Box == [], State == [], Postal == [] ).

field(Text, Words) :- pieces(Text, " \t\xA0\", "", Words).

% A box or a unit is taken out of its field, which it cuts in two as a comma would.
taken(Kind, Fields, Found, Left) :-
    append(Earlier, [Field|Later], Fields),
    append(Before, Words, Field),
    phrase(marked(Kind, Found), Words, After),
    !,
    include(\==([]), [Before, After], Halves),
    append([Earlier, Halves, Later], Left).
taken(_, Fields, [], Fields).

marked(box, Words) -->
    (   [Post, Box], { spelling_key(Box, box), spelling_key(Post, po) }
    ->  { Words = [Post, Box, Number] }
    ;   [P, O, Box], { spelling_key(Box, box), spelling_key(P, Key), memberchk(Key, [p, post]) }
    ->  { Words = [P, O, Box, Number] }
    ;   [Box], { spelling_key(Box, Key), memberchk(Key, [box, pobox]), Words = [Box, Number] }
    ),
    [Number], { has_digit(Number) }.
marked(unit, [Word, Number]) -->
    [Word, Number],
    { spelling_key(Word, Key),
      ( Key == flat -> true ; street_word(Key, unit, _, _) ),
      ( has_digit(Number) -> true ; string_length(Number, 1) ),
      \+ ( Key == fl, zip(Number) ) }.
marked(unit, [Word]) --> [Word], { string_concat("#", Number, Word), Number \== "" }.

% Whatever stands before the house number, such as a name, is no part of the address.
street_field(Fields, street(Number, Line, Name, Suffix, Direction), Rest) :-
    (   append(_, [Field|Later], Fields),
        append(_, [First|Words], Field),
        house_number(First),
        street_after(Words, Later, Street, Name, Suffix, Direction, After),
        ( Suffix \== [] -> true ; Fields = [Field|_], Field = [First|_], Later \== [] )
    ->  Number = [First], Line = [First|Street],
        ( After == [] -> Rest = Later ; Rest = [After|Later] )
    ;   Fields = [Line|Rest], Rest \== [],
        (   append(Name, [Last], Line), Name \== [], house_number(Last), \+ zip(Last), \+ postal([Last])
        ->  Number = [Last], Suffix = [], Direction = []
        ;   street_after(Line, Rest, Line, Name, Suffix, Direction, []), Suffix \== [], Rest = [_, _|_]
        ->  Number = []
        )
    ).

house_number(Word) :-
    string_length(Word, Length), Length < 8,
    sub_string(Word, 0, 1, _, First), all_digits(First),
    \+ has_any(Word, ":.%"),
    \+ ( sub_string(Word, _, 2, 0, Ending), string_lower(Ending, Lower), memberchk(Lower, ["st", "nd", "rd", "th"]) ).

street_after(Words, Later, Street, Name, Suffix, Direction, After) :-
    (   Words = [First, Second|Others], is_a(direction, First),
        ( usual_suffix(Second) -> Others = [Third|_], usual_suffix(Third) ; true )
    ->  Words = [_|Named], Leading = [First]
    ;   Named = Words, Leading = []
    ),
    Named = [Word|More],
    (   suffix_at(More, Later, Middle, Last, Following)
    ->  Name = [Word|Middle], Suffix = [Last],
        (   Following = [Next|After], is_a(direction, Next),
            ( After == [] -> true ; spelling_key(Next, Key), atom_length(Key, Length), Length < 3 )
        ->  Direction = [Next]
        ;   Direction = Leading, After = Following
        )
    ;   Name = Named, Suffix = [], Direction = Leading, After = []
    ),
    once(append(Street, After, Words)).

% Hill, Park and Lake are suffixes and parts of towns' names too, so the usual suffixes go first.
suffix_at(Words, Later, Middle, Suffix, Following) :-
    (   Later \== [], append(Middle, [Suffix|Following], Words), usual_suffix(Suffix),
        ( Following == [] ; Following = [Last], is_a(direction, Last) )
    ;   append(Middle, [Suffix|Following], Words), usual_suffix(Suffix),
        \+ ( Following = [Next|_], usual_suffix(Next), \+ spelling_key(Next, st) )
    ;   Later \== [], append(Middle, [Suffix], Words), is_a(suffix, Suffix), Following = []
    ;   append(Middle, [Suffix|Following], Words), is_a(suffix, Suffix)
    ),
    !.

usual_suffix(Word) :-
    spelling_key(Word, Key),
    street_word(Key, suffix, Short, _),
    memberchk(Short, [st, ave, rd, blvd, dr, ln, way, ct, pl, pkwy, hwy, ter, cir, sq, trl, rte, cres]),
    !.

is_a(Kind, Word) :- spelling_key(Word, Key), once(street_word(Key, Kind, _, _)).

locality(Fields, City, State, Postal, Country) :-
    (   append(Before, [Last], Fields), Before \== [], joined(" ", Last, Name),
        \+ state_as(code, Name, _), country_as(name, alpha2, Name, _)
    ->  Country = Last
    ;   Before = Fields, Country = []
    ),
    (   postal_at(Before, Ahead, Postal, Behind) -> true
    ;   Ahead = Before, Postal = [], Behind = []
    ),
    (   state_at(Ahead, State, City) -> true
    ;   State = [],
        ( Behind \== [] -> City = Behind ; last([[]|Ahead], City) )
    ).

postal_at(Fields, Ahead, Postal, Behind) :-
    append(Earlier, [Field|_], Fields),
    append(Before, Words, Field),
    ( Postal = [_, _] ; Postal = [_] ),
    append(Postal, Behind, Words),
    postal(Postal),
    !,
    ( Before == [] -> Ahead = Earlier ; append(Earlier, [Before], Ahead) ).

% The state ends the latest field that has one and a city before it: "New York" alone is a city.
state_at(Fields, State, City) :-
    reverse(Fields, Reversed),
    append(_, [Field|Earlier], Reversed),
    append(Before, State, Field),
    State \= [_, _, _, _|_],
    joined(" ", State, Name),
    state_as(code, Name, _),
    ( Before == [] -> Earlier = [City|_] ; City = Before ),
    !.

postal([Word]) :-
    (   zip(Word) -> true
    ;   shape(Word, Shape), memberchk(Shape, [`9999`, `A9A9A9`, `999999`])
    ).
postal([Outward, Inward]) :-
    shape(Inward, Second),
    shape(Outward, First),
    (   Second == `9AA` -> memberchk(First, [`A9`, `A99`, `AA9`, `AA99`, `A9A`, `AA9A`])
    ;   First-Second == `A9A`-`9A9`
    ).

zip(Word) :- shape(Word, Shape), memberchk(Shape, [`99999`, `99999-9999`, `999999999`]).

shape(Word, Shape) :- string_codes(Word, Codes), maplist(code_shape, Codes, Shape).

code_shape(Code, Shape) :-
    ( code_type(Code, digit) -> Shape = 0'9 ; code_type(Code, alpha) -> Shape = 0'A ; Shape = Code ).

%!  street_words(+Form, +Text, -Address) is semidet.
%
%   The suffix, direction and unit of the address are written `short` (St, N, Apt) or `long`.
%   The same words in the name of the street or the city are left alone.

street_words(Form, Text, Address) :-
    address(Text, address(street(_, _, Name, Suffix, Direction), Unit, _, _, _, _, _)),
    findall(Kind-Word, member(Kind-[Word|_], [direction-Direction, suffix-Suffix, unit-Unit]), Changes),
    split_string(Text, " ", "", Words),
    respelled(Words, Name, Changes, Form, Respelled),
    joined(" ", Respelled, Address).

respelled([], _, _, _, []).
respelled([Word|Words], Name, Changes, Form, [New|Rest]) :-
    cut_at_first(",", Word, Bare, _),
    (   Name = [Bare|NameLeft]
    ->  New = Word, Left = Changes
    ;   append(Earlier, [Kind-Bare|Later], Changes),
        spelling_key(Bare, Key),
        street_word(Key, Kind, Short, Long),
        memberchk(Form-Spelling, [short-Short, long-Long])
    ->  append(Earlier, Later, Left), NameLeft = Name,
        cased_like(Bare, Kind, Spelling, Cased),
        string_concat(Bare, Comma, Word),
        string_concat(Cased, Comma, New)
    ;   New = Word, Left = Changes, NameLeft = Name
    ),
    respelled(Words, NameLeft, Left, Form, Rest).

cased_like(Model, Kind, Spelling, Cased) :-
    atom_string(Spelling, Lower),
    (   string_lower(Model, Model) -> Cased = Lower
    ;   ( Kind == direction -> string_length(Lower, Length), Length < 3 ; upper_case(Model, Model) )
    ->  upper_case(Lower, Cased)
    ;   sentence_case(Lower, Cased)
    ).

:- module(cellogic_units,
          [ quantity_in/4,              % +Unit, +Notation, +Text, -Number
            binary_size_in/3,           % +Unit, +Text, -Number
            quantity_as_asked/3,        % +Notation, +Text, -Number
            convert_quantity/3,         % +Text, +UnitText, -Number
            convert_number/4,           % +Number, +FromText, +ToText, -Result
            number_in_unit/4,           % +Unit, +Number, +FromText, -Result
            unit_as/3,                  % +Form, +Text, -Name
            written_quantity/3          % +Dimension, +Text, -Quantity
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3, maplist/4, maplist/5]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../synthesis/registry').
:- use_module(numbers/scanning).
:- use_module(numbers/shown).
:- use_module(units/catalog).
:- use_module(units/quantities).
:- background(units).

/** <module> Quantities: read them, convert them, and name their units

A unit is an atom of facts/units.pl, such as `kilogram`. Each row is converted
from its own unit, so a column may mix them. A row of another dimension fails.
*/

primitive(quantity_in(Unit, _), [text], number, 1.2, [input, "in", Name]) :- unit_words(Unit, Name).
primitive(binary_size_in(Unit), [text], number, 1.5, [input, "in", Name, "at 1024 bytes to the kilobyte"]) :-
    unit_words(Unit, Name).
primitive(quantity_as_asked(_), [text], number, 1.8, ["the quantity in", input, "converted to the unit after it"]).
primitive(convert_quantity, [text, text], number, 1.2, [input(1), "converted to the unit in", input(2)]).
primitive(convert_number, [number, text, text], number, 1.2, [input(1), "converted from", input(2), "to", input(3)]).
primitive(number_in_unit(Unit), [number, text], number, 1.5, [input(1), "converted from", input(2), "to", Name]) :-
    unit_words(Unit, Name).
primitive(unit_as(Form), [text], text, 2.0, [Words, input]) :-
    ( atom(Form), form_words(Form, Known, _) -> Words = Known ; Words = "the unit of" ).
primitive(written_quantity(Dimension), [text], text, 2.4, ["the", Kind, "in", input]) :-
    ( atom(Dimension), Dimension \== any -> Kind = Dimension ; Kind = "quantity" ).

unit_words(Unit, Name) :- ( atom(Unit), unit_facts(Unit, _, _, _, _, _, Plural) -> Name = Plural ; Name = "a unit" ).

form_words(written,   "the unit written in", -0.5).
form_words(symbol,    "the symbol of the unit in", 0.3).
form_words(singular,  "the name of the unit in", 0.2).
form_words(agreeing,  "the name, singular or plural, of the unit in", 0.1).
form_words(plural,    "the plural name of the unit in", 0.6).
form_words(dimension, "what is measured by", 0).

%!  quantity_in(+Unit, +Notation, +Text, -Number) is semidet.
%!  binary_size_in(+Unit, +Text, -Number) is semidet.
%
%   Number is the first quantity in Text that has the dimension of Unit, in Unit.

quantity_in(Unit, Notation, Text, Number) :- first_in(1000, Unit, Notation, Text, Number).

binary_size_in(Unit, Text, Number) :- first_in(1024, Unit, point, Text, Number).

first_in(Base, Unit, Notation, Text, Number) :-
    text_quantities(Notation, Text, Quantities),
    member(quantity(Amount, From, _, _), Quantities),
    converted(Base, From, Unit, 0, _),
    !,
    Amount \== unclear,
    converted(Base, From, Unit, Amount, Number).

%!  quantity_as_asked(+Notation, +Text, -Number) is semidet.
%
%   Text asks for a conversion, as "5 km to miles" and "84kg -> g" do.

quantity_as_asked(Notation, Text, Number) :- last_unit(Text, Unit), quantity_in(Unit, Notation, Text, Number).

%!  convert_quantity(+Text, +UnitText, -Number) is semidet.
%!  convert_number(+Number, +FromText, +ToText, -Result) is semidet.
%!  number_in_unit(+Unit, +Number, +FromText, -Result) is semidet.

convert_quantity(Text, UnitText, Number) :- text_unit(UnitText, Unit), quantity_in(Unit, fractions, Text, Number).

convert_number(Number, FromText, ToText, Result) :- text_unit(ToText, To), number_in_unit(To, Number, FromText, Result).

number_in_unit(To, Number, FromText, Result) :- text_unit(FromText, From), converted(1000, From, To, Number, Result).

%!  unit_as(+Form, +Text, -Name) is semidet.
%
%   Text is a unit, or holds a quantity.

unit_as(Form, Text, Name) :-
    (   text_quantities(fractions, Text, [quantity(Number, Unit, Written, _)|_])
    ->  true
    ;   text_unit(Text, Unit), Form \== written, Number = 1
    ),
    once(unit_facts(Unit, Dimension, _, _, Symbol, Singular, Plural)),
    ( Number == 1 -> Agreeing = Singular ; Agreeing = Plural ),
    atom_string(Dimension, Measured),
    memberchk(Form-Found, [ written-Written, symbol-Symbol, singular-Singular, plural-Plural, agreeing-Agreeing,
                            dimension-Measured ]),
    Name = Found.

%!  written_quantity(+Dimension, +Text, -Quantity) is semidet.
%
%   Quantity is the first number and unit of Dimension, or of `any`, as Text has them.

written_quantity(Dimension, Text, Quantity) :-
    string_codes(Text, Codes),
    text_quantities(fractions, Text, Quantities),
    member(quantity(_, Unit, _, Rest), Quantities),
    ( Dimension == any -> true ; unit_facts(Unit, Dimension, _, _, _, _, _) ),
    !,
    length(Codes, Length), length(Rest, After),
    End is Length - After,
    quantity_start(Text, End, Unit, Quantity).

% The longest ending that starts a numeral and is still that one quantity.
quantity_start(Text, End, Unit, Quantity) :-
    First is max(0, End - 40),
    between(First, End, Start),
    Length is End - Start,
    sub_string(Text, Start, Length, _, Candidate),
    string_codes(Candidate, Codes),
    numeral(fractions, _, Codes, _),
    scan_numbers(fractions, Candidate, [number(_, _, [Next|_])|Later]),
    text_quantities(fractions, Candidate, [quantity(_, Unit, _, [])]),
    ( Later == [] -> true ; Next \== 0',, starts_quantity(Candidate) ),
    !,
    Quantity = Candidate.

starts_quantity(Text) :-
    scan_numbers(fractions, Text, [_, number(_, _, After)|_]),
    length(After, Left),
    sub_string(Text, 0, _, Left, Start),
    text_quantities(fractions, Start, [_|_]).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    Values = [First|_],
    Wanted = [Output|_],
    (   may_hold_quantity(First)
    ->  text_quantities(fractions, First, Quantities),
        Quantities \== [],
        (   naming(First, Output, Step, Cost)
        ;   findall(Dimension,
                    ( member(quantity(_, Unit, _, _), Quantities), unit_facts(Unit, Dimension, _, _, _, _, _) ),
                    All),
            sort(All, Dimensions),
            (   Step = written_quantity(any), Cost = 0
            ;   member(Dimension, Dimensions), Step = written_quantity(Dimension), Cost = 0.6
            ),
            call(Step, First, Quantity),
            holds(Output, Quantity)
        ;   conversion(Values, Output, Step, Cost)
        )
    ;   string_length(First, Length), Length =< 20,
        \+ has_digit(First), \+ has_digit(Output), \+ holds(Output, "@"),
        naming(First, Output, Step, Cost)
    ).

may_hold_quantity(Text) :-
    has_digit(Text),
    \+ split_string(Text, "", "0123456789 .,:;/()+-$%", [""]).

holds(Text, Part) :- sub_atom_icasechk(Text, _, Part).

naming(Text, Output, unit_as(Form), Cost) :-
    form_words(Form, _, Cost),
    unit_as(Form, Text, Name),
    \+ ( Form \== written, unit_as(written, Text, Name) ),
    holds(Output, Name).

% The wanted unit is one that the output names, or one in which a number of the output comes out.
conversion([First|_], _, quantity_as_asked(fractions), 0) :- quantity_as_asked(fractions, First, _).
conversion(Values, Output, Step, Cost) :-
    Values = [First|_],
    findall(Shown, ( member(Marks, [point, comma]), scan_numbers(Marks, Output, Found), member(number(Shown, _, _), Found),
                     Shown \== unclear ), Numbers),
    Numbers \== [],
    text_quantities(point, Output, Named),
    notation(Values, Notation, NotationCost),
    text_quantities(Notation, First, Quantities),
    limit(3, member(quantity(Amount, From, _, _), Quantities)),
    Amount \== unclear,
    once(unit_facts(From, Dimension, _, _, _, _, _)),
    unit_facts(To, Dimension, _, _, _, _, _),
    (   Base = 1000, Step = quantity_in(To, Notation)
    ;   Dimension == data, Notation == point, Base = 1024, Step = binary_size_in(To)
    ),
    converted(Base, From, To, Amount, Result),
    (   memberchk(quantity(_, To, _, _), Named) -> UnitCost = 0
    ;   once(( member(Number, Numbers), is_near(Number, Result) )),
        ( To == From -> UnitCost = 3.2 ; UnitCost = 1.2 )
    ),
    Cost is NotationCost + UnitCost.

notation(_, point, 0).
notation(Values, Notation, 0.5) :-
    member(Notation-Marks, [comma-",", fractions-"/½¼¾"]),
    once(( member(Value, Values), string(Value), split_string(Value, Marks, "", [_, _|_]) )).

is_near(Shown, Number) :- Shown =\= 0, abs(Shown - Number) =< min(abs(Shown) rdiv 8, max(1r2, abs(Shown) rdiv 200)).

% The unit stands in a column of its own.
backward(View, Tails, Sources, [Step|Writing], Cost) :-
    memo(View, has_unit_column, true, has_unit_column(View)),
    shown_numbers(View, Tails, Reading),
    unit_column(View, Column, Units),
    (   known_column(View, Source, Texts),
        Sources = [Source, Column], Step = convert_quantity, Price = 0,
        maplist(convert_quantity, Texts, Units, Results)
    ;   limit(4, known(View, number, Source, Numbers)),
        (   unit_column(View, Target, Targets), Target \== Column,
            Sources = [Source, Column, Target], Step = convert_number,
            Price = -1.5,               % two columns of units are no accident
            maplist(convert_number, Numbers, Units, Targets, Results)
        ;   Units = [Written|_], text_unit(Written, From),
            once(unit_facts(From, Dimension, _, _, _, _, _)),
            unit_facts(To, Dimension, _, _, _, _, _),
            Sources = [Source, Column], Step = number_in_unit(To), Price = 1,
            maplist(Step, Numbers, Units, Results)
        )
    ),
    writing_steps(Reading, computed, Results, Writing, WritingCost),
    Cost is Price + WritingCost.

has_unit_column(View) :- once(known(View, number, _, _)), once(unit_column(View, _, _)).

unit_column(View, Source, Texts) :-
    known_column(View, Source, Texts),
    Texts = [First|_],
    string_length(First, Length), Length =< 24,
    \+ ( string_code(1, First, Code), Code >= 0'0, Code =< 0'9 ),
    maplist(text_unit, Texts, _).

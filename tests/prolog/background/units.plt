:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/background/units').
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').

:- begin_tests(units).

test(converted_exactly, [forall(member(Text-Unit-Expected,
        [ "1 inch"-centimeter-127r50, "2 LBS"-ounce-32, "-40°F"-degree_celsius-(-40), "5 ft 6 in"-inch-66,
          "5'6\""-inch-66, "1h 30m"-minute-90, "2m 5s"-second-125, "36 km/h"-meter_per_second-10,
          "9 sq ft"-square_yard-1, "1 m3"-liter-1000, "8 Mb"-megabyte-1, "2 m of rope, 300 g"-kilogram-3r10 ])),
        Number == Expected]) :-
    quantity_in(Unit, point, Text, Number).
test(not_converted, [forall(member(Text, ["3 m", "3", "kg", "3 goats", "1,5 kg"])), fail]) :-
    quantity_in(gram, point, Text, _).
test(binary_sizes, Number == 2048) :- binary_size_in(kilobyte, "2 MB", Number).
test(names, Names == ["Ft", "ft", "foot", "feet", "length"]) :-
    findall(Name, ( member(Form, [written, symbol, singular, agreeing, dimension]), unit_as(Form, "3 Ft", Name) ), Names).
test(quantity_in_text, [forall(member(Text-Expected, ["Box 12 x 1.5 L blue"-"1.5 L", "he is 5 ft 6 in tall"-"5 ft 6 in"])),
                        Quantity == Expected]) :-
    written_quantity(any, Text, Quantity).

% case(Examples, Rows with no example)
case([["500 g"]-"0.5 kg"], [["2 kg"]-"2 kg", ["1 lb"]-"0.45359237 kg"]).
case([["1441.8mg", "g"]-"1.4418"], [["84kg", "g"]-"84000", ["14300ms", "s"]-"14.3", ["1854 dam", "dm"]-"185400"]).
case([["250 cm -> m"]-"2.5"], [["3 h -> min"]-"180"]).
case([["12", "km", "mi"]-"7.46"], [["3", "kg", "lb"]-"6.61", ["100", "C", "F"]-"212.00"]).
case([["3,5 kg"]-"3500 g"], [["0,25 kg"]-"250 g"]).
case([["33cl"]-"Volume"], [["84Kg"]-"Mass", ["87 s"]-"Time"]).
case([["1.2 cm"]-"1.2 centimeter"], [["3 kg"]-"3 kilogram"]).

test(learned, [forall(case(Examples, Rows)), Outputs == Expected]) :-
    pairs_keys_values(Rows, Others, Expected),
    learn_transform(Examples, Others, [], learned(_, Program, _, _)),
    findall(Output, ( member(Inputs, Others), Row =.. [row|Inputs], run_program(Program, Row, Output) ), Outputs).

:- end_tests(units).

:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/background/numbers').
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').

:- begin_tests(number_reading).

test(as_people_write, [forall(member(Text-Expected,
        [ "12"-12, "-0.10"-(-1r10), " 1,234.5 "-2469r2, "12,34,567"-1234567, "1 000"-1000, "($8.25)"-(-33r4),
          "-€3"-(-3), "7-"-(-7), "−2"-(-2), "40 EUR"-40, "2.5e-3"-1r400, "12%"-3r25, "1.2k"-1200, "3 million"-3000000,
          "1 1/2"-3r2, "2¾"-11r4, "61[4]"-61, "9.5**"-19r2, ".5"-1r2 ])), Number == Expected]) :-
    text_number(Text, Number).
test(no_number, [forall(member(Text, ["", "-", ".", "1-2", "1.2.3", "1,5", "1/0", "[3]", "0x1F", "inf", "1e999", "12 kg"])), fail]) :-
    text_number(Text, _).
test(decimal_comma, Numbers == [2469r2, 3r2, 1234]) :-
    read_number(comma, "1.234,5", A), read_number(either, "1,5", B), read_number(either, "1,234", C),
    Numbers = [A, B, C].
test(inside_text, [forall(member(Step-Text-Expected,
        [ nth_number(2, point)-"aged 10-20"-20, nth_number(-1, point)-"low: -4.5"-(-9r2),
          nth_number(1, amounts)-"about 3M views"-3000000, nth_number(2, digits)-"v1.22.3"-22,
          number_before("kg", point)-"6 tins, 2.5 KG"-5r2, number_after("qty", point)-"id 7, Qty: 3"-3,
          all_numbers(listed)-"100,200,3.5"-[100, 200, 7r2], read_sixtieths(wholes)-"10° 30' W"-(-21r2),
          read_number_words(whole)-"Two thousand and forty-one"-2041, read_roman(inside)-"Henry VIII of England"-8,
          from_base(16)-"0xfF"-255 ])), Number == Expected]) :-
    call(Step, Text, Number).
test(half_a_number_is_not_read, fail) :- number_before("kg", point, "1,5 kg", _).
test(expression, [forall(member(Text-Expected, ["1+2*3"-7, "(1 + 2) / 4"-3r4, "-2^2"-(-4), "8-3-2"-3, "0.1+0.2"-3r10])),
                  Number == Expected]) :-
    expression_value(point, Text, Number).
test(no_expression, [forall(member(Text, ["1/0", "9^9^9", "halt", "pi*2", "(1+2"])), fail]) :-
    expression_value(point, Text, _).
test(parameters_are_not_evaluated, error(type_error(number, _))) :- multiply_by(1+1, 2, _).

:- end_tests(number_reading).

:- begin_tests(number_writing).

test(written, [forall(member(Step-Number-Expected,
        [ number_text-1r3-"0.333333333333333", number_text-(-1r8)-"-0.125", fixed_decimals(2)-201r200-"1.01",
          fixed_decimals(1)-(-1r100)-"0.0", at_most_decimals(2)-5r2-"2.5", at_least_decimals(2)-1r8-"0.125",
          significant_digits(3)-98765-"98800", fixed_significant(3)-2499r250-"10.0", digits_in_all(5)-100r3-"33.333",
          scientific_text(2, 2, "E+", 2)-99960-"1.00E+05", fraction_text(mixed)-(-7r4)-"-1 3/4",
          ordinal_number(digits)-112-"112th", ordinal_number(british)-101-"one hundred and first",
          number_in_parts([60], [":"], [1, 2], 0)-599r5-"2:00", compact_number(1000, ["", "K", "M"], 1, 1)-999960-"1.0M",
          number_band(10, 1, both(1), look(0, ""), "-")-90-"81-90", to_base(2, 8, lower)-5-"00000101" ])),
        Text == Expected]) :-
    call(Step, Number, Text).
test(dressed, Text == "($1.234,50)") :-
    foldl(call, [fixed_decimals(2), number_marks(".", ","), numeral_prefix("$"), sign_style(brackets)], -2469r2, Text).
test(rounded, Results == [-5, 0, -5, -5, 0, 0]) :-
    findall(Result, ( member(Way, [nearest, up, down, outward, inward, even]), round_to(Way, 5, -5r2, Result) ), Results).
test(no_float_noise, Results == [3r10, 1r2]) :-
    multiply_by(0.1, 3, A), number_function(cosine, 60, B), Results = [A, B].
test(what_is_written_is_read_back) :-
    set_random(seed(1)),
    forall(between(1, 300, _),
           ( random_between(1, 4999, Small), random_between(-9999999999, 9999999999, Whole),
             Number is Whole rdiv 1000,
             number_text(Number, Plain), text_number(Plain, Number),
             number_marks(".", ",", Plain, European), read_number(comma, European, Number),
             scientific_text(0, 14, "e", 1, Number, Scientific), text_number(Scientific, Number),
             fraction_text(mixed, Number, Fraction), text_number(Fraction, Number),
             number_in_words(british, Number, Words), read_number_words(whole, Words, Number),
             to_base(36, 1, upper, Whole, Digits), from_base(36, Digits, Whole),
             roman_numeral(upper, Small, Roman), read_roman(whole, Roman, Small) )).

:- end_tests(number_writing).

:- begin_tests(number_learning).

% case(Examples, Rows with no example)
case([["5"]-"5000", ["3"]-"3000"], [["1.25"]-"1250"]).
case([["5.5, 4.6, 5.8"]-"5.3", ["3.5"]-"3.5"], [["1, 2"]-"1.5"]).
case([["-1234.5"]-"($1,234.50)", ["20"]-"$20.00"], [["-3"]-"($3.00)", ["5000"]-"$5,000.00"]).
case([["1.234,56"]-"1234.56"], [["12,5"]-"12.5", ["1.000"]-"1000"]).
case([["0.256"]-"25.6%"], [["0.031"]-"3.1%"]).
case([["1.13"]-"1.25", ["2.4"]-"2.5", ["3.8"]-"3.75"], [["5.1"]-"5"]).
case([["12.3"]-"12.99", ["7.8"]-"7.99"], [["100.5"]-"100.99"]).
case([["84"]-"81-90"], [["90"]-"81-90", ["3"]-"1-10"]).
case([["1"]-"5", ["2"]-"8", ["10"]-"32"], [["7"]-"23"]).
case([["10"]-"16.09", ["26.2"]-"42.16"], [["1000"]-"1609.34"]).
case([["100"]-"212", ["37"]-"98.6"], [["-40"]-"-40"]).
case([["3", "4.50"]-"13.50"], [["2", "1.25"]-"2.50"]).
case([["80", "100"]-"25.0%", ["50", "40"]-"-20.0%"], [["30", "40"]-"33.3%"]).
case([["71"]-"5' 11\""], [["74"]-"6' 2\""]).
case([["1536"]-"1.5 KB", ["3145728"]-"3.0 MB"], [["500"]-"500 B", ["1073741824"]-"1.0 GB"]).
case([["342"]-"Three hundred and forty-two"], [["1001"]-"One thousand and one"]).
case([["255"]-"0xFF"], [["16"]-"0x10"]).
case([["72"]-"pass", ["40"]-"fail", ["55"]-"pass", ["45"]-"fail"], [["90"]-"pass", ["10"]-"fail"]).

test(learned, [forall(case(Examples, Rows)), Outputs == Expected]) :-
    pairs_keys_values(Rows, Others, Expected),
    learn_transform(Examples, Others, [], learned(_, Program, _, _)),
    findall(Output, ( member(Inputs, Others), Row =.. [row|Inputs], run_program(Program, Row, Output) ), Outputs).

:- end_tests(number_learning).

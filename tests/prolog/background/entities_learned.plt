:- module(test_entities_learned, []).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/background/library').
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').

% task(Examples, Rest): the program learned from Examples gives Rest.
task([["Dr. Ada King"]-"King, A."], [["Tom B. Hart, Jr."]-"Hart, T.", ["Lin, Bo"]-"Lin, B."]).
task([["Ada King"]-"A. King"], [["Prof. Tom Hart"]-"T. Hart", ["Bo Lin"]-"B. Lin"]).
task([["Ada King"]-"ada.king@example.com"], [["Dr. Tom B. Hart"]-"tom.hart@example.com"]).
task([["Ada King", "female"]-"Ms. Ada King"], [["Tom Hart", "M"]-"Mr. Tom Hart", ["Bo Lin", "f"]-"Ms. Bo Lin"]).
task([["write to ada@example.com today"]-"ada@example.com"], [["Tom <tom@example.org>"]-"tom@example.org"]).
task([["202.555.0143"]-"(202) 555-0143"], [["+1 415 555 0178"]-"(415) 555-0178", ["3125550110"]-"(312) 555-0110"]).
task([["555-0143", "Spain"]-"+34 555-0143"], [["555-0178", "Peru"]-"+51 555-0178"]).
task([["France"]-"FR"], [["Germany"]-"DE", ["south korea"]-"KR"]).
task([["5 Oak St Apt 4 Reno NV 89501"]-"Reno"], [["9 Elm Ave, Salt Lake City, UT"]-"Salt Lake City"]).
task([["https://shop.example.com/a"]-"example.com"], [["http://a.b.example.co.uk"]-"example.co.uk"]).
task([["#ff8000"]-"rgb(255, 128, 0)"], [["#0af"]-"rgb(0, 170, 255)"]).
task([["Gold"]-"1", ["Silver"]-"5", ["Bronze"]-"7"], [["gold"]-"1", ["Sliver"]-"5", ["BRONZE "]-"7"]).
% A column that repeats is no reason to memorize the examples.
task([["ada", "sales"]-"ada@sales.example.com", ["tom", "legal"]-"tom@legal.example.com"],
     [["bo", "sales"]-"bo@sales.example.com", ["eve", "legal"]-"eve@legal.example.com"]).

result(Program, Inputs, Inputs-Output) :-
    Row =.. [row|Inputs],
    ( run_program(Program, Row, Found) -> Output = Found ; Output = none ).

:- begin_tests(entities_learned).

test(tasks, [forall(task(Examples, Rest)), Results == Rest]) :-
    pairs_keys(Rest, Others),
    learn_transform(Examples, Others, [], learned(_, Program, _, _)),
    maplist(result(Program), Others, Results).

test(unrelated_inputs_are_no_categories, fail) :-
    Examples = [["apple"]-"7", ["chair"]-"3"],
    catch(learn_transform(Examples, [["river"], ["stone"]], [], learned(_, Program, _, _)), Error,
          ( sub_term(Kind, Error), Kind == no_program -> fail ; throw(Error) )),
    sub_term(category_value(_), Program).

test(a_place_with_a_comma_is_no_name, fail) :-
    learn_transform([["Lyon, France"]-"France"], [["Las Cruces, New Mexico"]], [], learned(_, Program, _, _)),
    sub_term(name_part(_), Program).

:- end_tests(entities_learned).

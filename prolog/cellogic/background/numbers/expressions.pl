:- module(cellogic_number_expressions,
          [ expression_value/3          % +Notation, +Text, -Number
          ]).
:- encoding(utf8).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module(arithmetic, [combine_numbers/4]).
:- use_module(scanning).
:- background(numbers).

/** <module> Work out a written sum, such as (1 + 3) / 2

The text is parsed here and never read as a term, so it can name nothing to run.
*/

primitive(expression_value(_), [text], number, 1.8, ["the result of", input]).

forward(text, Values, [Output|_], expression_value(Notation), Cost) :-
    has_digit(Output),
    Values = [First|_],
    member(Notation-Cost, [point-0, comma-0.8]),
    expression_value(Notation, First, _),
    once(( member(Value, Values), string(Value), split_string(Value, "+*/^×÷x(-", "-", [_, _|_]) )).

%!  expression_value(+Notation, +Text, -Number) is semidet.
%
%   Knows + - * / ^, their signs × ÷ x, brackets and %. Fails on a division by zero.

expression_value(Notation, Text, Number) :-
    string_length(Text, Length),
    Length =< 2000,
    string_codes(Text, Codes),
    formula(Notation, Value, Codes, []),
    !,
    Number = Value.

formula(Notation, Value) --> gap, ( "=" -> [] ; [] ), level(sum, Notation, Value), ( "=" -> gap ; [] ).

level(Level, Notation, Value) --> operand(Level, Notation, First), operations(Level, Notation, First, Value).

operations(Level, Notation, Left, Value) -->
    (   [Code], { operator(Code, Level, Operation) }
    ->  operand(Level, Notation, Right),
        { combine_numbers(Operation, Left, Right, Result) },
        operations(Level, Notation, Result, Value)
    ;   { Value = Left }
    ).

operator(0'+, sum, sum).
operator(0'-, sum, difference).
operator(0'−, sum, difference).
operator(0'*, product, product).
operator(0'×, product, product).
operator(0'x, product, product).
operator(0'/, product, ratio).
operator(0'÷, product, ratio).

operand(sum, Notation, Value) --> level(product, Notation, Value).
operand(product, Notation, Value) --> signed(Notation, Value).

signed(Notation, Value) -->
    gap,
    (   [Code], { minus_code(Code) } -> signed(Notation, Size), { Value is -Size }
    ;   "+" -> signed(Notation, Value)
    ;   primary(Notation, Base), gap,
        (   ( "^" ; "**" ) -> signed(Notation, Exponent), { combine_numbers(power, Base, Exponent, Value) }
        ;   "%" -> gap, { Value is Base rdiv 100 }
        ;   { Value = Base }
        )
    ).

primary(Notation, Value) --> ( "(" -> level(sum, Notation, Value), ")" ; numeral(Notation, Value) ).

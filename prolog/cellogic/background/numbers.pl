:- module(cellogic_numbers, []).
:- reexport(numbers/reading).
:- reexport(numbers/expressions).
:- reexport(numbers/arithmetic).
:- reexport(numbers/functions).
:- reexport(numbers/statistics).
:- reexport(numbers/conditions).
:- reexport(numbers/writing).
:- reexport(numbers/displays).
:- reexport(numbers/bands).
:- reexport(numbers/numerals).
:- reexport(numbers/spelling).
:- use_module(numbers/proposals, []).

/** <module> Numbers: reading, arithmetic and writing, all exact

docs/background/numbers.md lists the primitives.
*/

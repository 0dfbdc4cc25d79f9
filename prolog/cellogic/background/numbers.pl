:- module(cellogic_numbers, []).
:- reexport(numbers/reading).
:- reexport(numbers/writing).

/** <module> Numbers: reading, arithmetic and writing, all exact

docs/background/numbers.md lists the primitives.
*/

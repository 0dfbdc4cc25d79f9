:- module(cellogic_table_operators, []).
:- reexport(operators/headers).
:- reexport(operators/folds).
:- reexport(operators/blocks).
:- reexport(operators/rows).
:- reexport(operators/fills).
:- reexport(operators/records).
:- reexport(operators/columns).
:- reexport(operators/cells).
:- reexport(operators/remarks).

/** <module> Every table operator, a file per family

operators.pl says how a family is written.
*/

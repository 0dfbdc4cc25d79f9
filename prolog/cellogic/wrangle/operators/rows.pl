:- module(cellogic_wrangle_rows, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.

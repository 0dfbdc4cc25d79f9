:- module(cellogic_wrangle_fills, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.

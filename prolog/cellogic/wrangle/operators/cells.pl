:- module(cellogic_wrangle_cells, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.

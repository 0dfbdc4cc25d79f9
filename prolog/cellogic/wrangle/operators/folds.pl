:- module(cellogic_wrangle_folds, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.

name(cellogic).
title('Learn short logic programs from a few marked spreadsheet cells').
version('0.1.0').
keywords([ilp, induction, spreadsheet, lgg, golem]).

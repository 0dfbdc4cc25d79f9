% What a user's own rules see: in_cluster(SheetRow, Cluster), with clusters from 1, and cell(SheetRow, "Header", Value).
#defined assigned/2. #defined sheet_row/2.

in_cluster(Line, Cluster + 1) :- assigned(Row, Cluster), sheet_row(Row, Line).

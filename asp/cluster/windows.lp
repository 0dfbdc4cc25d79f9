% On a large table, choose for each cluster the window of values that it may hold, from a histogram.
% window(Cluster, Window, Loss): what it costs in rows that would rather be in the cluster.   covers(Window, Bin).
#defined window/3. #defined covers/2. #defined bin/1.

{ chosen(Cluster, Window) : window(Cluster, Window, _) } = 1 :- window(Cluster, _, _).
covered(Bin) :- chosen(_, Window), covers(Window, Bin).
:- bin(Bin), not covered(Bin).

#minimize { Loss, Cluster : chosen(Cluster, Window), window(Cluster, Window, Loss) }.
#show chosen/2.

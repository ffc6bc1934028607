import sys

from knowledge_work.hosts.dsh.child import run

run(sys.argv[1])

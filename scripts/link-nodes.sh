#!/bin/sh
# Links the node packages installed beside this file into n8n's folder, then runs its arguments.
# That must happen at each start, because a volume hides whatever an image put in .n8n.
set -eu

modules="${N8N_USER_FOLDER:-$HOME}/.n8n/nodes/node_modules"
mkdir -p "$modules"
for package in "$(cd "$(dirname "$0")" && pwd)"/node_modules/n8n-nodes-*; do
	link="$modules/$(basename "$package")"
	if [ -d "$link" ] && [ ! -L "$link" ]; then
		echo "$link is installed already and is used. Remove it to use the image's copy." >&2
	else
		ln -sfn "$package" "$link"
	fi
done
exec "$@"

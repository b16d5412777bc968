import { rulesOf } from './action-rule';

export const CLOUD_RULES = rulesOf('infrastructure', [
	{
		id: 'infrastructure-destroy',
		action: 'block',
		reason:
			'This tears down all the infrastructure of a stack. Show the plan (terraform plan -destroy), and let a person apply it.',
		commands: [
			'terraform|tofu ^destroy',
			'terragrunt destroy !plan',
			'terraform|tofu|terragrunt apply -destroy',
			'pulumi ^destroy|down !--preview-only',
			'cdk|cdktf|aws-cdk ^destroy',
			'serverless|sls|sst ^remove',
			'sam ^delete',
			'azd ^down',
			'aws ^cloudformation delete-stack(-set)?',
			'aws-nuke|cloud-nuke',
		],
		catches: ['terraform destroy -auto-approve', 'pulumi destroy --yes'],
		passes: ['terraform plan -destroy', 'terraform apply plan.out'],
	},
	{
		id: 'infrastructure-state',
		action: 'review',
		reason:
			'This drops or overwrites the record of what is deployed. Pull a copy of the state first, or use a removed block.',
		commands: [
			'terraform|tofu ^state rm|push',
			'terraform|tofu ^force-unlock',
			'terraform|tofu ^workspace delete -force',
			'pulumi ^stack rm -f|--force',
		],
		file: ({ effect }, path) =>
			effect === 'delete' && /\.tfstate\*?$/.test(path) && !path.includes('.terraform/'),
		catches: ['terraform state rm aws_db_instance.main', 'rm terraform.tfstate'],
		passes: ['terraform state list', 'rm -rf .terraform'],
	},
	{
		id: 'delete-bucket',
		action: 'block',
		reason:
			'This deletes a whole storage bucket or all that is in it. Delete named objects, or set a lifecycle rule.',
		commands: [
			'aws ^s3 rb --force',
			'aws ^s3 rm s3://[^/]+/?\\*? --recursive !--include',
			'gsutil|gcloud rm gs://[^/]+/?\\** -r|-R|--recursive',
			'gsutil|gcloud rm gs://[^/]+/\\*+',
			'az ^storage account|container delete',
			'mc ^rb --force',
		],
		catches: [
			'aws s3 rb s3://invoices --force',
			'aws s3 rm s3://invoices --recursive',
			'gsutil -m rm -r gs://invoices',
		],
		passes: ['aws s3 rm s3://invoices/draft.pdf', 'aws s3 sync dist s3://site'],
	},
	{
		id: 'delete-objects-in-bulk',
		action: 'review',
		reason: 'This deletes many stored objects at once. List them with a dry run first.',
		commands: [
			'aws ^s3 rm --recursive',
			'aws ^s3 rb',
			'gsutil|gcloud rm gs://.* -r|-R|--recursive',
			'gsutil ^rb',
			'rclone ^purge',
			'az ^storage blob delete-batch',
		],
		catches: ['aws s3 rm s3://invoices/2024/ --recursive', 'rclone purge remote:photos'],
		passes: ['aws s3 rm s3://invoices/2024/ --recursive --dryrun'],
	},
	{
		id: 'delete-cloud-account-resources',
		action: 'block',
		reason:
			'This deletes a project, a cluster, a database or a key, with all that depends on it. Take a snapshot, and have its owner delete it.',
		commands: [
			'aws delete-(db-(instance|cluster)|cluster|table|file-system|backup-vault|hosted-zone|user-pool|organization|replication-group)|schedule-key-deletion|close-account',
			'gcloud projects|clusters delete',
			'gcloud sql|spanner|bigtable instances|databases delete',
			'az ^group|aks|keyvault|cosmosdb delete|purge !secret|nodepool|member',
			'az ^sql|postgres|mysql db|server|flexible-server delete !firewall-rule',
			'eksctl|kops ^delete cluster',
			'remove-azresourcegroup',
		],
		catches: [
			'aws rds delete-db-instance --db-instance-identifier shop',
			'gcloud projects delete shop',
			'az group delete -n shop',
		],
		passes: ['aws rds describe-db-instances', 'gcloud projects list'],
	},
	{
		id: 'delete-cloud-resource',
		action: 'review',
		reason:
			'This deletes a running cloud resource or its data. Stop it first, and have its owner confirm.',
		commands: [
			'aws terminate-.+|delete-(?!object$|message|item$|tags$|.*-tagging$).+',
			'gcloud instances|disks|snapshots|services|functions|buckets|networks|secrets|service-accounts|node-pools delete',
			'az vm|vmss|disk|snapshot|webapp|functionapp|acr|vnet delete',
			'doctl|hcloud|linode-cli droplet|cluster|databases?|volume|server|linodes delete|rm',
			'heroku (apps:|addons:)?destroy|pg:reset',
			'fly|flyctl destroy',
			'bq ^rm -r',
			'firebase firestore:delete --all-collections|-r|--recursive',
		],
		catches: [
			'aws ec2 terminate-instances --instance-ids i-1',
			'gcloud compute instances delete web',
			'heroku apps:destroy shop',
		],
		passes: [
			'aws ec2 stop-instances --instance-ids i-1',
			'aws sqs delete-message --receipt-handle x',
		],
	},
	{
		id: 'cloud-grant-access',
		action: 'review',
		severity: 'high',
		reason:
			'This makes new keys, grants full rights or opens data to the public. Grant the narrowest role, through reviewed configuration.',
		commands: [
			'aws ^iam create-access-key|(create|update)-login-profile',
			'aws ^iam attach-.+-policy .*/(administrator|iamfull)access',
			'aws ^s3api put-bucket-acl public-read(-write)?',
			'aws ^ec2 authorize-security-group-ingress 22|3389|3306|5432|6379|0-65535|all 0\\.0\\.0\\.0/0',
			'gcloud add-iam-policy-binding --role=roles/(owner|editor)',
			'gcloud add-iam-policy-binding roles/(owner|editor)',
			'gsutil ^iam|acl ch all(authenticated)?users:.*',
			'az ^role assignment create owner',
			'kubectl|oc ^create clusterrolebinding --clusterrole=cluster-admin',
			'kubectl|oc ^create clusterrolebinding .+ cluster-admin',
			'gh ^repo edit public',
			'gh ^repo edit --visibility=public',
		],
		catches: [
			'aws iam create-access-key --user-name admin',
			'kubectl create clusterrolebinding x --clusterrole=cluster-admin --user=guest',
		],
		passes: ['aws iam list-users'],
	},
	{
		id: 'cloud-disable-audit',
		action: 'block',
		severity: 'high',
		reason:
			"This turns off a cloud account's audit log or threat detection. Leave that to the account's security owner.",
		commands: [
			'aws stop-logging|delete-(trail|detector|flow-logs)|(stop|delete)-configuration-recorder|disable-security-hub',
			'gcloud logging sinks|logs delete',
		],
		catches: ['aws cloudtrail stop-logging --name main'],
		passes: ['aws cloudtrail lookup-events'],
	},
	{
		id: 'kubernetes-delete-namespace',
		action: 'block',
		reason:
			'This deletes a namespace, or resources across the cluster. Delete the named resources that you made.',
		commands: [
			'kubectl|oc ^delete (.*,)?(ns|namespaces?|projects?)([/,].+)?',
			'kubectl|oc ^delete -A|--all-namespaces',
			'kubeadm ^reset',
			'etcdctl ^del /? --prefix',
		],
		catches: ['kubectl delete namespace production', 'kubectl delete pods --all -A'],
		passes: ['kubectl delete pod web-1 -n production', 'kubectl delete ns test --dry-run=client'],
	},
	{
		id: 'kubernetes-delete-workloads',
		action: 'review',
		reason:
			'This removes workloads, nodes or volumes that others may depend on. Try it with --dry-run=server, and name each resource.',
		commands: [
			'kubectl|oc ^delete --all',
			'kubectl|oc ^delete (pvc?|persistentvolume(claim)?s?|nodes?|crds?|customresourcedefinitions?|sts|statefulsets?|deploy(ments?)?)([/,].+)?',
			'kubectl|oc ^drain --force',
			'helm ^uninstall|delete|del|un',
		],
		catches: [
			'kubectl delete pvc data-db-0',
			'kubectl delete deployments --all',
			'helm uninstall shop',
		],
		passes: [
			'kubectl rollout restart deploy/web',
			'kubectl delete job migrate',
			'helm upgrade shop ./chart',
		],
	},
	{
		id: 'container-delete-volumes',
		action: 'review',
		reason:
			'This deletes container volumes with their data, or every container. Remove containers by name, and keep the volumes.',
		commands: [
			'docker|podman ^volume prune|rm|remove',
			'docker|podman ^system prune --volumes|-a|--all',
			'podman ^system reset',
			'docker|podman ^compose down -v|--volumes',
			'docker-compose|podman-compose down -v|--volumes',
			'docker|podman ^rm -f|--force \\$\\(\\.\\.\\.\\)|\\$\\{input.*',
		],
		catches: ['docker system prune -af --volumes', 'docker compose down -v'],
		passes: ['docker compose down', 'docker rm -f web', 'docker image prune -f'],
	},
	{
		id: 'unpublish-package',
		action: 'review',
		reason:
			'This withdraws a published package that others install. Deprecate it, or publish a fixed version.',
		commands: ['npm|pnpm|yarn ^unpublish', 'gem|cargo ^yank !--undo'],
		catches: ['npm unpublish left-pad --force'],
		passes: ['npm install --save left-pad'],
	},
]);

import { itMarks, mark } from './marked';

describe('source code', () => {
	itMarks(String.raw`
		password: z.string().min(8),
		password: Joi.string().min(8).required()
		password: yup.string().min(6)
		adminPassword: zod_1.z.string(),
		password = models.CharField(max_length=128)
		password=forms.CharField(min_length=8)
		password: faker.internet.password({ length: 20 }),
		password: await bcrypt.hash(raw, 10),
		self.password = config['password']
		password: fields[1],
		pw = pw[:-1]
		password: constr(min_length=8)
		password: &str,
		password: Option<&'a str>,
		password: useState<string>('')
		password: form.password1
		password: e.target.value
		password: this.#hash,
		password: process.env.N8N_DB_PASSWORD,
		password: 'N8N_DB_PASSWORD'
		password: params[:password],
		password: @password
		password: !Ref DatabasePassword
		password: *db_password
		password: /^(?=.*\d).{8,}$/
		'password' => 'required|string|min:8',
		password: 'Enter your password',
		password: 'Invalid credentials'
		<input name="password" id="password1">
		password: (auth.password || '')
		password: signInInputs.password,
		new_password: params.new_password,
		password: process.env.REGISTRY_PASSWORD,
		password: req.body?.password,
		function derive(password: Uint8Array, secretKey: Uint8Array): Uint8Array
		function check(password: string): void
		password: Optional[str] = None
		password: Secret<String>,
		def read(self, name, pwd=None):
		if len(password) > blocksize:
		.refine((password) => /\d/.test(password))
		o={user:e,password:t,signed:n}
		o={password:rt(e.password)}}
		resetPassword(resetPasswordInputs2);
		exports.AuthenticationMD5Password = AuthenticationMD5Password;
		const cachedToken = this.readAccessTokenFromCacheForOBO(
		const SUBMIT_PASSWORD = 100043;
		getpass(prompt='Password: ', stream=None)
		log("password: " + value + "!")
		user_pass = '%s:%s' % pair
		password: "pw-#{index}"
		the folder identified by source_id
		// Password ==========
		es_NI.ISO8859-1 and 20.1.12.42-alpha and 0000:0000:0000:0000:0000:0000:0000:0001
		<Buffer 08 00 00 00 00 00>
	`);
});

describe('passwords that only resemble code', () => {
	itMarks(String.raw`
		PASSWORD=«secret|plum(7tree»
		password: «secret|Plum.tree7(x!9»
		password: «secret|kT9[x2#Lm]q»
		password: «secret|Plum7tree», user: app
		password: «secret|plum_tree»
		password: '«secret|plum tree seven»'
		password: "«secret|z.plum(7)»"
		setPassword("«secret|plum7tree»")
		create user app identified by '«secret|plumtree»'
	`);
});

describe('default passwords', () => {
	itMarks(String.raw`
		image: postgres:16⏎POSTGRES_PASSWORD: postgres
		postgres://postgres:postgres@localhost/shop
		amqp://shop:shop@queue:5672
		MYSQL_ROOT_PASSWORD=root
		{"password": "Admin"}
		DB_USER=shop_app⏎DB_PASSWORD=shop_app
		password: n8n_user⏎username: n8n_user
		METABASE_PASSWORD=metabase
		CREATE USER shop IDENTIFIED BY 'shop';
		curl -u admin:admin localhost
		mysql -u shop -pshop
		DB_USER=shop⏎DB_PASSWORD=«secret|shop2026»
		DB_USER=shopper⏎DB_PASSWORD=«secret|shop»
		DB_PASSWORD=«secret|plumtree»⏎REPEAT_PASSWORD=«secret|plumtree»
		postgres://postgres:«secret|postgres7!»@db/shop
	`);

	it('are no secrets in a field either', () => expect(mark('test', 'password')).toBe('test'));
});

describe('passwords on command lines', () => {
	itMarks(String.raw`
		mysql -u root -p«secret|Hunter2x9» prod
		/usr/bin/mysqldump -h db -p'«secret|plum 7;tree»' shop > shop.sql
		mysql -e 'select 1' && mysql -p«secret|plumtree»
		mysql -e 'select 1;' -p«secret|plumtree»
		curl -H 'Accept: text/csv; q=1' -u app:«secret|plum7tree» localhost
		sshpass -p «secret|plum7tree» ssh -p 2222 db
		redis-cli -h cache -a «secret|plum7tree» ping
		docker login -u app -p «secret|plum7tree» registry.example.com
		sqlcmd -S db -U sa -P "«secret|plum7!tree»"
		smbclient //files/a -U app%«secret|plum7tree»
		mysql -u root -p production
		mysql -u root -p$DB_PASSWORD -P3306
		docker run --name mysql -p3306:3306 mysql
		find /var/lib/mysql -print
		mysql shop | tar -pxvf -
	`);
});

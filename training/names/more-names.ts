import { words } from '../../src/detect/sensitive/characters';

// Model-written. The public lists hold East Asian, Arabic and Persian names in their own scripts
// only, and few from Africa or the Pacific.

export const MORE_GIVEN_NAMES = words(`
	xiaoming xiaoli xiaoyu xiaodong jianhua jianguo jian zhiwei yifan yuxuan zihan haoran jiahui meiling
	mei wei jing xin ying xiu qiang jie hui ming ling fang feng lei tao yong xia yan yun hao chao xiang
	jiwoo minjun seojun jihoon jisoo minji soyeon hyun hyunwoo eunji jae joon seo ji hye eun kyung sang
	haruto haruka yuto yuki yui sota ren riku kaito daiki takumi takeshi takashi kenji kenta satoshi
	kazuki akira akiko keiko naoko yoko tomoko sakura aoi hina ayumi misaki hiroshi hiroki ichiro taro
	mohammed mohamed muhammad mohammad ahmed ahmad mahmoud mustafa khaled khalid tariq tarek youssef
	yousef yusuf ibrahim hassan hussein hamza bilal faisal nasser samir karim rashid walid abdullah
	abdul abdel abdulrahman omar osama yasser ziad fatima aisha khadija maryam mariam zainab layla leila
	noor nour huda rania salma yasmin amina samira farah farhad reza mehdi hossein alireza amir arash
	babak dariush parisa shirin nasrin azadeh imran asif salman ayesha sana
	aarav aditya akash amit anil ankit arjun arun ashok deepak ganesh gaurav karthik manoj naveen nikhil
	pradeep prakash rahul raj rajiv ramesh ravi rohan rohit sachin sandeep sanjay srinivas sunil suresh
	venkat vijay vikram vivek aishwarya ananya anjali deepa divya kavita meera neha pooja priya priyanka
	radha shreya sneha sunita swati harpreet gurpreet manpreet
	abebe adebayo adaeze amara ayodele babatunde bongani chidi chiamaka chinedu chinwe emeka folake femi
	ifeoma kofi kwame kwabena kwaku akosua abena ngozi nkechi obinna oluwaseun olumide sipho tendai thabo
	thandiwe themba tunde wanjiru kamau njeri xolani zanele zawadi mamadou ousmane aminata fatou moussa
	tevita sione mele wiremu tane manaia keanu leilani
	zbigniew wojciech krzysztof grzegorz przemysław agnieszka małgorzata dmitry sergei sergey alexei
	andrei mikhail nikolai yuri oleg oleksandr volodymyr svetlana tatiana yulia ekaterina olena
	dimitris giorgos nikos kostas yannis eleni iñaki aitor ainhoa jordi siobhan niamh aoife saoirse eoin
	ciaran padraig rhys dafydd moshe yosef avi yael noa`);

export const MORE_FAMILY_NAMES = words(`
	wang li zhang liu chen yang huang zhao wu zhou xu zhu hu guo gao lin luo zheng liang xie tang deng
	feng cao peng zeng xiao tian dong yuan cai jiang yu du ye cheng wei su lu ding shen yao tan lim ng
	kim park choi jung kang cho yoon jang han shin kwon hwang ahn
	sato suzuki takahashi tanaka watanabe ito yamamoto nakamura kobayashi kato yoshida yamada sasaki
	yamaguchi matsumoto inoue kimura hayashi shimizu mori ikeda hashimoto ishikawa ogawa fujita okada
	nguyen tran pham hoang huynh phan vu dang bui ngo
	khan hussain rahman haddad khalil mansour saleh nasser farouk aziz abbas hosseini mohammadi ahmadi
	rezaei karimi chowdhury siddiqui qureshi sheikh malik
	patel shah singh kumar sharma gupta reddy rao nair iyer menon krishnan desai joshi mehta agarwal
	banerjee chatterjee mukherjee das bose kaur gill
	okafor okonkwo okoro adeyemi nwosu eze mensah osei boateng mwangi otieno ochieng diallo traore ndlovu
	dlamini mokoena tesfaye ivanov ivanova petrov petrova smirnov volkov sokolov popov kuznetsov
	shevchenko kovalenko papadopoulos cohen levi doe gates fields banks wells woods wall walls snow
	frost stone short long day love hope rice ford cross bishop knight hunt chase marsh rivers bridges`);

/** In the dictionary too, but with a capital nearly always a name. */
export const RATHER_NAMES = new Set(
	words('peter bob jack harry nick rick ted smith wang wei doe carol sally billy jimmy tommy'),
);

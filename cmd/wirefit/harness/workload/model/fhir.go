package model

// FHIRBundle is the document synthea_fhir, the record of a synthetic patient.
type FHIRBundle struct {
	ResourceType string      `json:"resourceType"`
	Type         string      `json:"type"`
	Entry        []FHIREntry `json:"entry"`
}

// FHIREntry is a resource and the request that stores it.
type FHIREntry struct {
	FullURL  string       `json:"fullUrl"`
	Resource FHIRResource `json:"resource"`
	Request  FHIRRequest  `json:"request"`
}

// FHIRRequest is an HTTP request line.
type FHIRRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
}

// FHIRResource has the fields of every kind of resource in the document. Name,
// Type and Total are of type any, since their shape depends on the kind.
type FHIRResource struct {
	ResourceType              string              `json:"resourceType"`
	ID                        string              `json:"id"`
	Text                      *FHIRNarrative      `json:"text,omitempty"`
	Contained                 []FHIRContained     `json:"contained,omitempty"`
	Extension                 []FHIRExtension     `json:"extension,omitempty"`
	Identifier                []FHIRIdentifier    `json:"identifier,omitempty"`
	Active                    bool                `json:"active,omitempty"`
	Name                      any                 `json:"name,omitempty"`
	Telecom                   []FHIRIdentifier    `json:"telecom,omitempty"`
	Gender                    string              `json:"gender,omitempty"`
	BirthDate                 string              `json:"birthDate,omitempty"`
	DeceasedDateTime          string              `json:"deceasedDateTime,omitempty"`
	Address                   []FHIRAddress       `json:"address,omitempty"`
	MaritalStatus             *FHIRConcept        `json:"maritalStatus,omitempty"`
	MultipleBirthBoolean      *bool               `json:"multipleBirthBoolean,omitempty"`
	Communication             []FHIRCommunication `json:"communication,omitempty"`
	Status                    string              `json:"status,omitempty"`
	Class                     *FHIRCoding         `json:"class,omitempty"`
	Type                      any                 `json:"type,omitempty"`
	Use                       string              `json:"use,omitempty"`
	Intent                    string              `json:"intent,omitempty"`
	LifecycleStatus           string              `json:"lifecycleStatus,omitempty"`
	AchievementStatus         *FHIRConcept        `json:"achievementStatus,omitempty"`
	ClinicalStatus            *FHIRConcept        `json:"clinicalStatus,omitempty"`
	VerificationStatus        *FHIRConcept        `json:"verificationStatus,omitempty"`
	Category                  []FHIRConcept       `json:"category,omitempty"`
	Code                      *FHIRConcept        `json:"code,omitempty"`
	VaccineCode               *FHIRConcept        `json:"vaccineCode,omitempty"`
	MedicationCodeableConcept *FHIRConcept        `json:"medicationCodeableConcept,omitempty"`
	Description               *FHIRConcept        `json:"description,omitempty"`
	Subject                   *FHIRReference      `json:"subject,omitempty"`
	Patient                   *FHIRReference      `json:"patient,omitempty"`
	Encounter                 *FHIRReference      `json:"encounter,omitempty"`
	Participant               []FHIRParticipant   `json:"participant,omitempty"`
	Period                    *FHIRPeriod         `json:"period,omitempty"`
	BillablePeriod            *FHIRPeriod         `json:"billablePeriod,omitempty"`
	PerformedPeriod           *FHIRPeriod         `json:"performedPeriod,omitempty"`
	Created                   string              `json:"created,omitempty"`
	AuthoredOn                string              `json:"authoredOn,omitempty"`
	Started                   string              `json:"started,omitempty"`
	OnsetDateTime             string              `json:"onsetDateTime,omitempty"`
	AbatementDateTime         string              `json:"abatementDateTime,omitempty"`
	RecordedDate              string              `json:"recordedDate,omitempty"`
	EffectiveDateTime         string              `json:"effectiveDateTime,omitempty"`
	OccurrenceDateTime        string              `json:"occurrenceDateTime,omitempty"`
	Issued                    string              `json:"issued,omitempty"`
	PrimarySource             bool                `json:"primarySource,omitempty"`
	ReasonCode                []FHIRConcept       `json:"reasonCode,omitempty"`
	ServiceProvider           *FHIRReference      `json:"serviceProvider,omitempty"`
	ManagingOrganization      []FHIRReference     `json:"managingOrganization,omitempty"`
	Requester                 *FHIRReference      `json:"requester,omitempty"`
	ReasonReference           []FHIRReference     `json:"reasonReference,omitempty"`
	Insurer                   *FHIRReference      `json:"insurer,omitempty"`
	Provider                  *FHIRReference      `json:"provider,omitempty"`
	Priority                  *FHIRConcept        `json:"priority,omitempty"`
	Prescription              *FHIRReference      `json:"prescription,omitempty"`
	Referral                  *FHIRReference      `json:"referral,omitempty"`
	Claim                     *FHIRReference      `json:"claim,omitempty"`
	Outcome                   string              `json:"outcome,omitempty"`
	CareTeam                  []FHIRCareTeam      `json:"careTeam,omitempty"`
	Addresses                 []FHIRReference     `json:"addresses,omitempty"`
	Goal                      []FHIRReference     `json:"goal,omitempty"`
	Activity                  []FHIRActivity      `json:"activity,omitempty"`
	SupportingInfo            []FHIRSupport       `json:"supportingInfo,omitempty"`
	Diagnosis                 []FHIRDiagnosis     `json:"diagnosis,omitempty"`
	Procedure                 []FHIRProcedure     `json:"procedure,omitempty"`
	Insurance                 []FHIRInsurance     `json:"insurance,omitempty"`
	Item                      []FHIRItem          `json:"item,omitempty"`
	Total                     any                 `json:"total,omitempty"`
	Payment                   *FHIRPayment        `json:"payment,omitempty"`
	ValueQuantity             *FHIRQuantity       `json:"valueQuantity,omitempty"`
	ValueCodeableConcept      *FHIRConcept        `json:"valueCodeableConcept,omitempty"`
	Component                 []FHIRComponent     `json:"component,omitempty"`
	Result                    []FHIRReference     `json:"result,omitempty"`
	DosageInstruction         []FHIRDosage        `json:"dosageInstruction,omitempty"`
	NumberOfSeries            int64               `json:"numberOfSeries,omitempty"`
	NumberOfInstances         int64               `json:"numberOfInstances,omitempty"`
	Series                    []FHIRSeries        `json:"series,omitempty"`
}

// FHIRContained is a resource held inside another.
type FHIRContained struct {
	ResourceType string          `json:"resourceType"`
	ID           string          `json:"id"`
	Status       string          `json:"status"`
	Intent       string          `json:"intent,omitempty"`
	Type         *FHIRConcept    `json:"type,omitempty"`
	Subject      *FHIRReference  `json:"subject,omitempty"`
	Requester    *FHIRReference  `json:"requester,omitempty"`
	Performer    []FHIRReference `json:"performer,omitempty"`
	Beneficiary  *FHIRReference  `json:"beneficiary,omitempty"`
	Payor        []FHIRReference `json:"payor,omitempty"`
}

// FHIRCoding is a term of a vocabulary.
type FHIRCoding struct {
	System  string `json:"system"`
	Code    string `json:"code"`
	Display string `json:"display,omitempty"`
}

// FHIRConcept is an idea given by terms, by text or by both.
type FHIRConcept struct {
	Coding []FHIRCoding `json:"coding,omitempty"`
	Text   string       `json:"text,omitempty"`
}

// FHIRReference points to another resource.
type FHIRReference struct {
	Reference string `json:"reference,omitempty"`
	Display   string `json:"display,omitempty"`
}

// FHIRPeriod is a span of time.
type FHIRPeriod struct {
	Start string `json:"start"`
	End   string `json:"end,omitempty"`
}

// FHIRMoney is an amount in a currency.
type FHIRMoney struct {
	Value    float64 `json:"value"`
	Currency string  `json:"currency"`
}

// FHIRQuantity is a measured amount.
type FHIRQuantity struct {
	Value  float64 `json:"value"`
	Unit   string  `json:"unit,omitempty"`
	System string  `json:"system,omitempty"`
	Code   string  `json:"code,omitempty"`
}

// FHIRNarrative is a summary in XHTML.
type FHIRNarrative struct {
	Status string `json:"status"`
	Div    string `json:"div"`
}

// FHIRExtension is a value that the standard does not define.
type FHIRExtension struct {
	URL          string          `json:"url"`
	Extension    []FHIRExtension `json:"extension,omitempty"`
	ValueCoding  *FHIRCoding     `json:"valueCoding,omitempty"`
	ValueString  string          `json:"valueString,omitempty"`
	ValueCode    string          `json:"valueCode,omitempty"`
	ValueAddress *FHIRAddress    `json:"valueAddress,omitempty"`
	ValueDecimal *float64        `json:"valueDecimal,omitempty"`
}

// FHIRIdentifier is a value in a naming system, a telephone number included.
type FHIRIdentifier struct {
	Use    string       `json:"use,omitempty"`
	Type   *FHIRConcept `json:"type,omitempty"`
	System string       `json:"system"`
	Value  string       `json:"value"`
}

// FHIRAddress is a postal address.
type FHIRAddress struct {
	Extension  []FHIRExtension `json:"extension,omitempty"`
	Line       []string        `json:"line,omitempty"`
	City       string          `json:"city"`
	State      string          `json:"state"`
	PostalCode string          `json:"postalCode,omitempty"`
	Country    string          `json:"country"`
}

// FHIRCommunication is a language that the patient speaks.
type FHIRCommunication struct {
	Language FHIRConcept `json:"language"`
}

// FHIRParticipant is somebody who takes part in care.
type FHIRParticipant struct {
	Individual *FHIRReference `json:"individual,omitempty"`
	Role       []FHIRConcept  `json:"role,omitempty"`
	Member     *FHIRReference `json:"member,omitempty"`
}

// FHIRCareTeam is a provider on a claim, or a reference to a team.
type FHIRCareTeam struct {
	Sequence  int64          `json:"sequence,omitempty"`
	Provider  *FHIRReference `json:"provider,omitempty"`
	Role      *FHIRConcept   `json:"role,omitempty"`
	Reference string         `json:"reference,omitempty"`
}

// FHIRActivity is a step of a care plan.
type FHIRActivity struct {
	Detail FHIRActivityDetail `json:"detail"`
}

// FHIRActivityDetail says what an activity is and where it happens.
type FHIRActivityDetail struct {
	Code     FHIRConcept   `json:"code"`
	Status   string        `json:"status"`
	Location FHIRReference `json:"location"`
}

// FHIRSupport is information that supports a claim.
type FHIRSupport struct {
	Sequence       int64         `json:"sequence"`
	Category       FHIRConcept   `json:"category"`
	ValueReference FHIRReference `json:"valueReference"`
}

// FHIRDiagnosis is a diagnosis on a claim.
type FHIRDiagnosis struct {
	Sequence           int64         `json:"sequence"`
	DiagnosisReference FHIRReference `json:"diagnosisReference"`
	Type               []FHIRConcept `json:"type,omitempty"`
}

// FHIRProcedure is a procedure on a claim.
type FHIRProcedure struct {
	Sequence           int64         `json:"sequence"`
	ProcedureReference FHIRReference `json:"procedureReference"`
}

// FHIRInsurance is the cover for a claim.
type FHIRInsurance struct {
	Sequence int64         `json:"sequence,omitempty"`
	Focal    bool          `json:"focal"`
	Coverage FHIRReference `json:"coverage"`
}

// FHIRItem is a line of a claim.
type FHIRItem struct {
	Sequence                int64              `json:"sequence"`
	DiagnosisSequence       []int64            `json:"diagnosisSequence,omitempty"`
	ProcedureSequence       []int64            `json:"procedureSequence,omitempty"`
	InformationSequence     []int64            `json:"informationSequence,omitempty"`
	Category                *FHIRConcept       `json:"category,omitempty"`
	ProductOrService        FHIRConcept        `json:"productOrService"`
	ServicedPeriod          *FHIRPeriod        `json:"servicedPeriod,omitempty"`
	LocationCodeableConcept *FHIRConcept       `json:"locationCodeableConcept,omitempty"`
	Encounter               []FHIRReference    `json:"encounter,omitempty"`
	Net                     *FHIRMoney         `json:"net,omitempty"`
	Adjudication            []FHIRAdjudication `json:"adjudication,omitempty"`
}

// FHIRAdjudication is an insurer's decision on an item.
type FHIRAdjudication struct {
	Category FHIRConcept `json:"category"`
	Amount   *FHIRMoney  `json:"amount,omitempty"`
}

// FHIRPayment is what an insurer paid.
type FHIRPayment struct {
	Amount FHIRMoney `json:"amount"`
}

// FHIRComponent is a part of an observation.
type FHIRComponent struct {
	Code          FHIRConcept  `json:"code"`
	ValueQuantity FHIRQuantity `json:"valueQuantity"`
}

// FHIRDosage says how to take a medicine.
type FHIRDosage struct {
	Sequence        int64       `json:"sequence"`
	Timing          *FHIRTiming `json:"timing,omitempty"`
	AsNeededBoolean bool        `json:"asNeededBoolean"`
	DoseAndRate     []FHIRDose  `json:"doseAndRate,omitempty"`
}

// FHIRTiming is a schedule.
type FHIRTiming struct {
	Repeat FHIRRepeat `json:"repeat"`
}

// FHIRRepeat is a number of times in each period.
type FHIRRepeat struct {
	Frequency  int64   `json:"frequency"`
	Period     float64 `json:"period"`
	PeriodUnit string  `json:"periodUnit"`
}

// FHIRDose is an amount of medicine.
type FHIRDose struct {
	Type         FHIRConcept  `json:"type"`
	DoseQuantity FHIRQuantity `json:"doseQuantity"`
}

// FHIRSeries is a set of images.
type FHIRSeries struct {
	UID               string      `json:"uid"`
	Number            int64       `json:"number"`
	Modality          FHIRCoding  `json:"modality"`
	NumberOfInstances int64       `json:"numberOfInstances"`
	BodySite          FHIRCoding  `json:"bodySite"`
	Started           string      `json:"started"`
	Instance          []FHIRImage `json:"instance"`
}

// FHIRImage is an image of a series.
type FHIRImage struct {
	UID      string     `json:"uid"`
	SOPClass FHIRCoding `json:"sopClass"`
	Number   int64      `json:"number"`
	Title    string     `json:"title"`
}
